#include "checks/vector_sum.hpp"
#include "vector_add.cuh"

const TrialMaker kSums =
    vector_sums([](const Addends& v) { return STUDENT(vector_add)(v.a, v.b, v.sum, v.n); }, "",
                [](const Addends& v) {
                  return BASELINE(add_kernel).launch({{32, 1}, {32, 1}}, v.a, v.b, v.sum, v.n);
                });

// Rehearsals of the largest size take a small grid.
void check_kernel(Device& device, std::size_t n, std::uint32_t blocks, std::uint32_t threads) {
  const auto launch = [=](const Addends& v) {
    const Shape shape{{v.n == n ? blocks : 128, 1}, {threads, 1}};
    return STUDENT(add_kernel).launch(shape, v.a, v.b, v.sum, v.n);
  };
  check_size(device, n,
             vector_sums(launch, fmt::format(", add_kernel<<<{}, {}>>>", blocks, threads)));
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

USUAL_CASES(grid_stride, kSums)

CHECK_CASE(grid_stride, float_aligned_pointers) { check_unaligned(device, 4099, kSums); }

LARGE_CASE(grid_stride, millions_of_elements) { check_size(device, kLargeSize, kSums); }

LARGE_CASE(grid_stride, speed) { time_trial(device, "large", kTimedSize, kSums); }

LARGE_CASE(grid_stride, more_than_2_to_the_32_elements) {
  // A small grid, and one of exactly 2^32 threads.
  for (const std::uint32_t blocks : {128, 1 << 22})
    check_kernel(device, kSizePast32Bits, blocks, 1024);
  check_sums_past_32_bits(device, kSums);
}

Trial host_sums(Device& device, std::size_t n) {
  const auto a = device.generated<float>("a", n, Pattern::kUniform, {.host = true});
  const auto b = device.generated<float>("b", n, Pattern::kUniform, {.host = true});
  const auto sum = device.output<float>("sum", n, {.host = true});
  return {.submission = STUDENT(add_host_arrays)(a, b, sum, n),
          .verify = values_are(sum, [=](std::size_t i) { return a[i] + b[i]; })};
}

Activity check_host_sums(Device& device, std::size_t n, const RunSettings& settings) {
  const Trial trial = set_up_trial(device, n, host_sums);
  const Activity activity = device.run(trial.submission, settings);
  trial.verify(device, activity);
  return activity;
}

USUAL_CASES(thrust_add, host_sums)

CHECK_CASE(thrust_add, a_kernel_does_the_adding) {
  expect_kernel_needed(
      device, [&](const RunSettings& settings) { check_host_sums(device, 4099, settings); });
}

CHECK_CASE(thrust_add, device_vector_cleans_up_when_memory_runs_out) {
  const Step call = set_up_trial(device, 4099, host_sums).submission;
  const std::uint64_t allocations = device.run(call).usage.allocations;
  const std::size_t kept = device.student_allocations().size();
  const std::string rule = "When an allocation fails, device_vector throws and frees the others";
  require_technique(allocations != 0, "no device memory was allocated. " + rule);
  for (std::uint32_t failing = 1; failing <= std::min<std::uint64_t>(allocations, 8); ++failing) {
    Activity activity;
    try {
      activity = device.try_run({call}, {.failing_allocation = failing});
    } catch (const CaseFailure&) {
      device.start_over();
    }
    require_technique(from_name(activity.exception_type).contains("thrust") &&
                          device.student_allocations().size() <= kept,
                      fmt::format("allocation {} is not a device_vector's. {}", failing, rule));
  }
}

LARGE_CASE(thrust_add, more_elements_than_a_fixed_grid_covers) {
  constexpr std::size_t kMany = 17'000'003;  // over 65,535 blocks of 256
  constexpr std::size_t kMost = 70'000'000;  // and of 1,024
  const bool has_a_thread_each =
      check_host_sums(device, kMany, {.work_limit = 64 * kMany}).usage.threads >= kMany;
  // The larger size takes gigabytes. It runs only if, in a sample, the copies or the grid do not
  // grow.
  device.begin(size_scenario(kMost));
  const auto untouched = device.bare<float>("a", kMost, {.host = true});
  const std::optional<Activity> sampled =
      device.sample({STUDENT(add_host_arrays)(untouched, untouched, untouched, kMost)},
                    {.sample_work = 1, .work_limit = 1'000'000'000});
  if (!sampled || sampled->usage.host_bytes < 3 * kMost * sizeof(float) ||
      (has_a_thread_each && sampled->usage.threads < kMost)) {
    check_host_sums(device, kMost, {.work_limit = 64 * kMost});
  }
}

TrialMaker blends(float weight, bool launches_the_kernel = false) {
  return [=](Device& device, std::size_t n) {
    const auto a = device.generated<float>("a", n);
    const auto b = device.generated<float>("b", n);
    const auto out = device.output<float>("out", n);
    const auto blended = [=](std::size_t i) {
      return Expected((1.0 - weight) * a[i] + 1.0 * weight * b[i],
                      8 * kFloatRounding * (std::abs(a[i]) + std::abs(b[i])));
    };
    return Trial{.description = fmt::format("{}, weight = {}", size_scenario(n), weight),
                 .submission = launches_the_kernel
                                   ? STUDENT(blend_kernel).launch(covering(n), a, b, weight, out, n)
                                   : STUDENT(blend_vectors)(a, b, weight, out, n),
                 .verify = values_are(out, blended)};
  };
}

CHECK_CASE(device_link, weights_from_0_to_1) {
  for (const float weight : {0.25F, 0.0F, 0.7F, 1.0F}) {
    check_size(device, 100, blends(weight));
    check_size(device, 4099, blends(weight, true));
  }
}

USUAL_CASES(device_link, blends(0.6F))

LARGE_CASE(device_link, more_elements_than_a_fixed_grid_covers) {
  for (const std::size_t n : {kLargeSize, kHalfABillion}) check_size(device, n, blends(0.3F));
}
