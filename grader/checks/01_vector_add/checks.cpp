#include <fmt/core.h>

#include <cmath>

#include "01_vector_add/vector_add.cuh"
#include "checks/vector_sum.hpp"

namespace warplab::vector_add_checks {
namespace {

Step through_launcher(const Addends& v) { return STUDENT(vector_add)(v.a, v.b, v.sum, v.n); }

Step through_baseline(const Addends& v) {
  const Entry<decltype(add_kernel)> kernel("baseline_add");
  return kernel.launch({{32, 1}, {32, 1}}, v.a, v.b, v.sum, v.n);
}

void check_kernel(Device& device, std::size_t n, std::uint32_t blocks, std::uint32_t threads) {
  const auto launch = [&](const Addends& v) {
    return STUDENT(add_kernel).launch({{blocks, 1}, {threads, 1}}, v.a, v.b, v.sum, v.n);
  };
  check_vector_sum(device, n, launch, fmt::format(", add_kernel<<<{}, {}>>>", blocks, threads));
}

CHECK_CASE(grid_stride, kernel_with_more_threads_than_elements) {
  for (const std::size_t n : {1000, 0, 1, 5, 1025}) check_kernel(device, n, 9, 256);
}

CHECK_CASE(grid_stride, kernel_with_fewer_threads_than_elements) {
  check_kernel(device, kUsualSize, 4, 128);
  check_kernel(device, 4099, 1, 1024);
  check_kernel(device, 1025, 1, 1);
}

CHECK_CASE(grid_stride, kernel_with_blocks_that_are_not_whole_warps) {
  check_kernel(device, 4099, 7, 33);
  check_kernel(device, 4099, 3, 250);
  check_kernel(device, 97, 200, 1);
}

CHECK_CASE(grid_stride, sizes_0_to_5) {
  for (const std::size_t n : kTinySizes) check_vector_sum(device, n, through_launcher);
}

CHECK_CASE(grid_stride, sizes_around_a_warp_and_a_block) {
  for (const std::size_t n : kBoundarySizes) check_vector_sum(device, n, through_launcher);
}

CHECK_CASE(grid_stride, prime_sizes) {
  for (const std::size_t n : kPrimeSizes) check_vector_sum(device, n, through_launcher);
}

CHECK_CASE(grid_stride, float_aligned_pointers) {
  check_float_aligned_vector_sums(device, through_launcher);
}

CHECK_CASE(grid_stride, repeated_calls_leak_nothing) {
  expect_no_leak(device, [&] { check_vector_sum(device, kUsualSize, through_launcher); });
}

LARGE_CASE(grid_stride, millions_of_elements) {
  check_at_scale(device, kLargeSize, vector_sum_trial(through_launcher, {}));
}

LARGE_CASE(grid_stride, speed) {
  time_trial(device, "large", kTimedSize, vector_sum_trial(through_launcher, through_baseline));
}

LARGE_CASE(grid_stride, more_than_2_to_the_32_elements) {
  // A small grid, and one of exactly 2^32 threads. Rehearsals at smaller sizes take the first.
  for (const std::uint32_t blocks : {128, 1 << 22}) {
    const auto launch = [=](const Addends& v) {
      const Shape shape{{v.n == kSizePast32Bits ? blocks : 128, 1}, {1024, 1}};
      return STUDENT(add_kernel).launch(shape, v.a, v.b, v.sum, v.n);
    };
    check_at_scale(device, kSizePast32Bits, vector_sum_trial(launch, {}));
  }
  check_vector_sums_past_32_bits(device, through_launcher);
}

struct HostSum {
  HostSum(Device& device, std::size_t n)
      : a(device.random().values(n)), b(device.random().values(n)) {
    device.begin(size_scenario(n));
    sum = device.output<float>("sum", n, {.host = true});
    call = STUDENT(add_host_arrays)(device.input("a", a, {.host = true}),
                                    device.input("b", b, {.host = true}), sum, n);
  }

  Activity check(Device& device, const RunSettings& settings = {}) const {
    const Activity activity = device.run(call, settings);
    expect_values(device, sum, [&](std::size_t i) { return a[i] + b[i]; });
    return activity;
  }

  std::vector<float> a, b;
  Buffer<float> sum;
  Step call;
};

CHECK_CASE(thrust_add, sizes_0_to_5) {
  for (const std::size_t n : kTinySizes) HostSum(device, n).check(device);
}

CHECK_CASE(thrust_add, sizes_around_a_warp_and_a_block) {
  for (const std::size_t n : kBoundarySizes) HostSum(device, n).check(device);
}

CHECK_CASE(thrust_add, prime_sizes) {
  for (const std::size_t n : kPrimeSizes) HostSum(device, n).check(device);
}

CHECK_CASE(thrust_add, repeated_calls_leak_nothing) {
  expect_no_leak(device, [&] { HostSum(device, kUsualSize).check(device); });
}

CHECK_CASE(thrust_add, a_kernel_does_the_adding) {
  expect_kernel_needed(
      device, [&](const RunSettings& settings) { HostSum(device, 4099).check(device, settings); });
}

CHECK_CASE(thrust_add, device_vector_cleans_up_when_memory_runs_out) {
  const HostSum task(device, 4099);
  const std::uint64_t allocations = task.check(device).usage.allocations;
  const std::size_t kept = device.student_allocations().size();
  const std::string rule = "When an allocation fails, device_vector throws and frees the others";
  if (allocations == 0) throw CaseFailure("technique", "no device memory was allocated. " + rule);
  for (std::uint32_t failing = 1; failing <= std::min<std::uint64_t>(allocations, 8); ++failing) {
    Activity activity;
    try {
      activity = device.try_run({task.call}, {.failing_allocation = failing});
    } catch (const CaseFailure&) {
      device.start_over();
    }
    if (from_name(activity.exception_type).find("thrust") == std::string::npos ||
        device.student_allocations().size() > kept) {
      throw CaseFailure("technique",
                        fmt::format("allocation {} is not a device_vector's. {}", failing, rule));
    }
  }
}

Activity check_large_host_sum(Device& device, std::size_t n) {
  device.begin(size_scenario(n));
  const Generated a(device, "a", n, Pattern::kUniform, {.host = true});
  const Generated b(device, "b", n, Pattern::kUniform, {.host = true});
  const auto sum = device.bare<float>("sum", n, {.host = true});
  device.fill(sum, {Pattern::kPoisoned});
  const Activity activity =
      device.run(STUDENT(add_host_arrays)(a.buffer(), b.buffer(), sum, n), {.work_limit = 64 * n});
  Sampler(device).expect_values(device, sum, [&](std::size_t i) { return a[i] + b[i]; });
  return activity;
}

LARGE_CASE(thrust_add, more_elements_than_a_fixed_grid_covers) {
  constexpr std::size_t kMany = 17'000'003;  // over 65,535 blocks of 256
  constexpr std::size_t kMost = 70'000'000;  // and of 1,024
  const bool has_a_thread_each = check_large_host_sum(device, kMany).usage.threads >= kMany;
  // The larger size takes gigabytes. It runs only if, in a sample, the copies or the grid do not
  // grow.
  device.begin(size_scenario(kMost));
  const auto untouched = device.bare<float>("a", kMost, {.host = true});
  const std::optional<Activity> sampled =
      device.sample({STUDENT(add_host_arrays)(untouched, untouched, untouched, kMost)},
                    {.sample_work = 1, .work_limit = 1'000'000'000});
  if (!sampled || sampled->usage.host_bytes < 3 * kMost * sizeof(float) ||
      (has_a_thread_each && sampled->usage.threads < kMost)) {
    check_large_host_sum(device, kMost);
  }
}

Expected blend_of(float a, float b, float weight) {
  return {(1.0 - weight) * a + 1.0 * weight * b, 8 * kFloatRounding * (std::abs(a) + std::abs(b))};
}

void check_blend(Device& device, std::size_t n, float weight) {
  device.begin(fmt::format("{}, weight = {}", size_scenario(n), weight));
  const std::vector<float> a = device.random().values(n);
  const std::vector<float> b = device.random().values(n);
  const auto out = device.output<float>("out", n);
  const auto blended = [&](std::size_t i) { return blend_of(a[i], b[i], weight); };
  const auto in_a = device.input("a", a);
  const auto in_b = device.input("b", b);
  const Activity activity = device.run(STUDENT(blend_vectors)(in_a, in_b, weight, out, n));
  expect_values(device, out, blended);
  expect_done_on_device(activity, 2 * n * sizeof(float));

  const auto direct = device.output<float>("out", n);
  device.run(STUDENT(blend_kernel).launch(covering(n), in_a, in_b, weight, direct, n));
  expect_values(device, direct, blended);
}

CHECK_CASE(device_link, weights_from_0_to_1) {
  for (const float weight : {0.25F, 0.0F, 0.7F, 1.0F}) check_blend(device, 100, weight);
}

CHECK_CASE(device_link, sizes_0_to_5) {
  for (const std::size_t n : kTinySizes) check_blend(device, n, 0.3F);
}

CHECK_CASE(device_link, sizes_around_a_warp_and_a_block) {
  for (const std::size_t n : kBoundarySizes) check_blend(device, n, 0.6F);
}

CHECK_CASE(device_link, prime_sizes) {
  for (const std::size_t n : kPrimeSizes) check_blend(device, n, 0.9F);
}

CHECK_CASE(device_link, repeated_calls_leak_nothing) {
  expect_no_leak(device, [&] { check_blend(device, 4099, 0.4F); });
}

Trial blend_trial(Device& device, std::size_t n) {
  constexpr float kWeight = 0.3F;
  const Generated a(device, "a", n, Pattern::kUniform);
  const Generated b(device, "b", n, Pattern::kUniform);
  const auto out = device.bare<float>("out", n);
  const Sampler sampler(device);
  return {.description = size_scenario(n),
          .submission = STUDENT(blend_vectors)(a.buffer(), b.buffer(), kWeight, out, n),
          .verify =
              [=, &device](const Activity& activity) {
                sampler.expect_values(device, out,
                                      [&](std::size_t i) { return blend_of(a[i], b[i], kWeight); });
                expect_done_on_device(activity, 2 * n * sizeof(float));
              },
          .covered = {a.buffer(), b.buffer(), out}};
}

LARGE_CASE(device_link, more_elements_than_a_fixed_grid_covers) {
  for (const std::size_t n : {kLargeSize, kHalfABillion}) check_at_scale(device, n, blend_trial);
}

}  // namespace
}  // namespace warplab::vector_add_checks
