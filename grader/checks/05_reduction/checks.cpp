#include <fmt/core.h>

#include <cmath>
#include <set>
#include <span>

#include "checks/05_reduction/trials.hpp"
#include "harness/cases.hpp"
#include "trace/fields.hpp"

namespace warplab::reduction_checks {
namespace {

// Halves add up exactly, so one dropped element shows. For other values the tolerance is the
// worst case of any order of adding.
Expected sum_of(std::span<const float> values, Pattern pattern) {
  double sum = 0;
  double magnitude = 0;
  for (const float value : values) {
    sum += value;
    magnitude += std::abs(value);
  }
  return {sum, pattern == Pattern::kHalves ? 0 : values.size() * kFloatRounding * magnitude};
}

Activity check_blocks(Device& device, std::size_t n, int block_size,
                      Pattern pattern = Pattern::kHalves, std::size_t shift = 0) {
  device.begin(fmt::format("{}, block_size = {}", size_scenario(n), block_size));
  const std::vector<float> in = device.random().values(n, pattern);
  const auto sums = device.output<float>("sums", (n + block_size - 1) / block_size);
  const Activity activity =
      device.run(STUDENT(block_sums)(device.input("in", in, {shift}), n, sums, block_size));
  expect_values(device, sums, [&](std::size_t piece) {
    const std::span rest = std::span(in).subspan(piece * block_size);
    return sum_of(rest.first(std::min<std::size_t>(rest.size(), block_size)), pattern);
  });
  expect_done_on_device(activity, n * sizeof(float));
  return activity;
}

CHECK_CASE(block_sum, whole_blocks_of_every_size) {
  for (int block_size = 32; block_size <= 1024; block_size *= 2) {
    check_blocks(device, 4096, block_size);
  }
}

CHECK_CASE(block_sum, a_last_block_that_is_not_full) { check_blocks(device, kUsualSize, 128); }

CHECK_CASE(block_sum, sizes_0_to_5) {
  for (const std::size_t n : kTinySizes) check_blocks(device, n, 64);
}

CHECK_CASE(block_sum, sizes_around_a_warp_and_a_block) {
  for (const std::size_t n : kBoundarySizes) check_blocks(device, n, 128);
}

CHECK_CASE(block_sum, prime_sizes_and_a_float_aligned_pointer) {
  for (const std::size_t n : kPrimeSizes) check_blocks(device, n, 256, Pattern::kHalves, 1);
}

CHECK_CASE(block_sum, full_float_precision) { check_blocks(device, 1000, 32, Pattern::kUniform); }

CHECK_CASE(block_sum, repeated_calls_leak_nothing) {
  expect_no_leak(device, [&] { check_blocks(device, 4099, 512); });
}

CHECK_CASE(block_sum, the_tree_is_in_dynamic_shared_memory) {
  constexpr int kPieces = 4;
  constexpr int kBlockSize = 1024;
  if (check_blocks(device, kPieces * kBlockSize, kBlockSize).usage.dynamic_shared_bytes == 0) {
    throw CaseFailure("technique", "the launch asks for no dynamic shared memory");
  }
  // Only the emulator has a trace.
  if (device.trace().kernels.empty()) return;
  Counts counts;
  for (const KernelRun& kernel : device.trace().kernels) accumulate(counts, kernel.counts);
  const std::uint64_t requests = counts.shared_load_requests + counts.shared_store_requests;
  if (counts.shared_load_requests == 0 || 2 * counts.dynamic_shared_requests < requests) {
    throw CaseFailure("technique", "the kernel does not add up in its `extern __shared__` array");
  }
  if (requests > 2 * kPieces * kBlockSize) {
    throw CaseFailure(
        "technique",
        "the additions are done one by one. In a tree, many threads add at each level");
  }
}

// Rounding shows the order of adding, whatever the code. A piece holds ones, but for a huge value
// and its negative. Every one that meets either before they meet each other is lost. So moving the
// negative about gives as many different sums as the huge value goes through additions.
CHECK_CASE(block_sum, the_additions_form_a_tree) {
  constexpr std::size_t kBlockSize = 1024;
  constexpr std::size_t kPieces = 146;
  constexpr std::size_t kStep = 7;
  constexpr std::size_t kDeepestTree = 48;  // 32 sums of warps may be added in a row
  constexpr float kHuge = 0x1p100F;
  for (const std::size_t huge_at : {std::size_t{0}, kBlockSize - 1}) {
    device.begin(fmt::format("block_size = {}", kBlockSize));
    std::vector<float> in(kPieces * kBlockSize, 1);
    for (std::size_t piece = 0; piece < kPieces; ++piece) {
      in[piece * kBlockSize + huge_at] = kHuge;
      in[piece * kBlockSize + 1 + kStep * piece] = -kHuge;
    }
    const auto sums = device.output<float>("sums", kPieces);
    device.run(STUDENT(block_sums)(device.input("in", in), in.size(), sums, kBlockSize));
    std::set<float> different;
    for (const float sum : device.read(sums)) different.insert(std::isnan(sum) ? 0 : sum);
    if (different.size() <= kDeepestTree) continue;
    throw CaseFailure(
        "technique",
        fmt::format("one element goes through {} additions or more, one after another. "
                    "In a tree of 1,024 it goes through 10",
                    different.size()));
  }
}

TrialMaker pieces_trial(std::size_t block_size) {
  return [=](Device& device, std::size_t n) {
    const Generated in(device, "in", n, Pattern::kHalves);
    const auto sums = device.bare<float>("sums", (n + block_size - 1) / block_size);
    const Sampler sampler(device);
    const auto sum_of_piece = [=](std::size_t piece) {
      double sum = 0;
      for (std::size_t i = piece * block_size; i < std::min(n, (piece + 1) * block_size); ++i)
        sum += in[i];
      return sum;
    };
    return Trial{.description = fmt::format("{}, block_size = {}", size_scenario(n), block_size),
                 .submission = STUDENT(block_sums)(in.buffer(), n, sums, block_size),
                 .verify =
                     [=, &device](const Activity& activity) {
                       sampler.expect_values(device, sums, sum_of_piece);
                       expect_done_on_device(activity, n * sizeof(float));
                     },
                 .covered = {in.buffer(), sums}};
  };
}

LARGE_CASE(block_sum, more_pieces_than_a_fixed_grid_covers) {
  check_at_scale(device, kLargeSize, pieces_trial(32));
  for (const int block_size : {32, 1024})
    check_at_scale(device, kHalfABillion, pieces_trial(block_size));
}

float student_sum(Device& device, const Buffer<float>& in, const Expected& expected,
                  const RunSettings& settings = {}) {
  const auto out = device.output<float>("out", 1);
  const auto scratch = device.output<char>("scratch", kScratchFloats * sizeof(float));
  const Activity activity = device.run(STUDENT(fast_sum)(in, in.size, out, scratch), settings);
  expect_values(device, out, [&](std::size_t) { return expected; });
  expect_done_on_device(activity, in.size * sizeof(float));
  return device.read(out)[0];
}

void check_sum(Device& device, std::size_t n, Pattern pattern = Pattern::kHalves,
               std::size_t shift = 0) {
  device.begin(size_scenario(n) + (shift > 0 ? ", a pointer that is only float-aligned" : ""));
  const std::vector<float> in = device.random().values(n, pattern);
  student_sum(device, device.input("in", in, {shift}), sum_of(in, pattern));
}

CHECK_CASE(fast_sum, sizes_0_to_5) {
  for (const std::size_t n : kTinySizes) check_sum(device, n);
}

CHECK_CASE(fast_sum, sizes_around_a_warp_and_a_block) {
  for (const std::size_t n : kBoundarySizes) check_sum(device, n);
}

CHECK_CASE(fast_sum, prime_sizes) {
  for (const std::size_t n : kPrimeSizes) check_sum(device, n);
}

CHECK_CASE(fast_sum, more_partial_sums_than_a_block_has_threads) { check_sum(device, 2'200'013); }

CHECK_CASE(fast_sum, a_float_aligned_pointer) {
  for (const std::size_t shift : {1, 2, 3}) {
    for (const std::size_t n : {1, 2, 6, 4099}) check_sum(device, n, Pattern::kHalves, shift);
  }
  check_sum(device, kUsualSize, Pattern::kHalves, 1);
}

CHECK_CASE(fast_sum, full_float_precision) {
  for (const std::size_t n : {2, 9, 33, 1025}) check_sum(device, n, Pattern::kUniform);
}

CHECK_CASE(fast_sum, repeated_calls_leak_nothing) {
  expect_no_leak(device, [&] { check_sum(device, kUsualSize); });
}

// `sum` is called with each run's settings.
void expect_same_bits(Device& device, int runs, const std::function<float(RunSettings)>& sum) {
  const float first = sum({});
  for (int run = 1; run < runs; ++run) {
    const float again = sum({.schedule_seed = device.random().bits()});
    if (again == first) continue;
    throw CaseFailure("not-repeatable",
                      fmt::format("the same input gave {:.9g} and then {:.9g}", first, again));
  }
}

CHECK_CASE(fast_sum, the_same_bits_on_every_run) {
  // Two inputs, since one may happen to round alike in every order.
  for (const std::size_t n : {100'003, 131'101}) {
    device.begin(size_scenario(n));
    std::vector<float> values = device.random().values(n);
    for (float& value : values) value *= static_cast<float>(1 << device.random().between(0, 12));
    const auto in = device.input("in", values);
    const Expected expected = sum_of(values, Pattern::kUniform);
    expect_same_bits(device, 5, [&](const RunSettings& settings) {
      return student_sum(device, in, expected, settings);
    });
  }
}

Trial aligned_sum_trial(Device& device, std::size_t n) { return sum_trial(device, n); }

LARGE_CASE(fast_sum, millions_of_elements) {
  check_at_scale(device, kLargeSize, aligned_sum_trial);
}

// Halves add up alike in any order, so these values are others. The next case checks the sum
// itself.
LARGE_CASE(fast_sum, the_same_bits_at_the_timed_size) {
  device.begin(size_scenario(kTimedSize));
  const Generated in(device, "in", kTimedSize, Pattern::kUniform);
  expect_same_bits(device, 3, [&](RunSettings settings) {
    settings.work_limit = 256 * kTimedSize;
    return student_sum(device, in.buffer(), {0, kTimedSize}, settings);
  });
}

LARGE_CASE(fast_sum, speed_when_large) {
  time_trial(device, "large", kTimedSize, aligned_sum_trial);
}

LARGE_CASE(fast_sum, speed_when_small) {
  time_trial(device, "small", kUsualSize, aligned_sum_trial);
}

LARGE_CASE(fast_sum, more_than_2_to_the_32_elements) {
  for (const std::size_t shift : {0, 1}) {
    check_at_scale(device, kSizePast32Bits,
                   [=](Device& on, std::size_t n) { return sum_trial(on, n, {shift}); });
  }
}

}  // namespace
}  // namespace warplab::reduction_checks
