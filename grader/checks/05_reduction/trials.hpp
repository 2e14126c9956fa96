// For the checks and the benchmarks.
#pragma once

#include "harness/checks.hpp"
#include "reduction.cuh"

inline constexpr std::size_t kScratchBytes = 1 << 20;

// Halves add up exactly, so one dropped element shows. For other values the tolerance is the
// worst case of any order of adding.
inline Expected sum_of(const Generated<float>& in, std::size_t first, std::size_t end) {
  const Filling filling = *in.filling;
  const bool is_exact = filling.pattern == Pattern::kHalves;
  double sum = 0;
  double magnitude = 0;
  std::size_t i = first;
  // One draw holds 16 halves as nibbles, which are added here without unpacking them.
  for (; is_exact && first % 16 == 0 && i + 16 <= end; i += 16) {
    constexpr std::uint64_t kLowNibbles = 0x0f0f0f0f0f0f0f0f;
    const std::uint64_t bits = scramble(filling.seed, i / 16);
    sum += static_cast<int>(
               ((bits & kLowNibbles) + (bits >> 4 & kLowNibbles)) * 0x0101010101010101 >> 56) -
           120;
  }
  for (; i < end; ++i) {
    sum += in[i];
    magnitude += std::abs(in[i]);
  }
  return {sum, is_exact ? 0 : (end - first) * kFloatRounding * magnitude};
}

inline Steps relaunched_tree(Device& device, Buffer<float> in) {
  const Entry<void(const float*, std::size_t, float*)> kernel("baseline_tree_sum");
  Steps steps;
  do {
    const Shape shape = covering(in.size, 128);
    const auto sums = device.bare<float>("sums", shape.grid[0]);
    steps.push_back(kernel.launch(shape, in, in.size, sums));
    in = sums;
  } while (in.size > 1);
  return steps;
}

inline TrialMaker sums_of(Pattern pattern) {
  return [=](Device& device, std::size_t n) {
    const auto in = device.generated<float>("in", n, pattern);
    const auto out = device.output<float>("out", 1);
    Trial trial{
        .submission = STUDENT(fast_sum)(in, n, out, device.scratch("scratch", kScratchBytes)),
        .baseline = [=, &device] { return relaunched_tree(device, in); },
        .verify = values_are(out, [=](std::size_t) { return sum_of(in, 0, n); })};
    if (n <= kUsualSize) trial.limit = launch_limit;
    return trial;
  };
}
