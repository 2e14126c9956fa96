// Large sums, for the checks and the benchmarks.
#pragma once

#include "05_reduction/reduction.cuh"
#include "harness/expectations.hpp"
#include "harness/large_data.hpp"
#include "harness/trial.hpp"
#include "support/text.hpp"

namespace warplab {

inline constexpr std::size_t kScratchFloats = (1 << 20) / sizeof(float);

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

inline Trial sum_trial(Device& device, std::size_t n, Placement placement = {}) {
  const auto in = std::make_shared<Generated>(device, "in", n, Pattern::kHalves, placement);
  const auto scratch =
      std::make_shared<Generated>(device, "scratch", kScratchFloats, Pattern::kUniform);
  const auto out = device.output<float>("out", 1);
  const Sampler sampler(device);
  return {.description = floats_scenario(n, placement),
          .submission = STUDENT(fast_sum)(in->buffer(), n, out, scratch->buffer()),
          .baseline = [=, &device] { return relaunched_tree(device, in->buffer()); },
          .limit =
              [=, &device] {
                return n <= kUsualSize ? launch_limit() : copy_limit(device, n * sizeof(float));
              },
          .refresh =
              [=, &device] {
                in->refill(device);
                scratch->refill(device);
              },
          .verify =
              [=, &device](const Activity& activity) {
                expect_values(device, out, [&](std::size_t) { return in->sum(); });
                sampler.expect_unchanged(device, *in);
                expect_done_on_device(activity, n * sizeof(float));
              },
          .covered = {in->buffer()}};
}

}  // namespace warplab
