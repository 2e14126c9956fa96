// Checks of sum = a + b on the device, for every task that computes it.
#pragma once

#include "harness/cases.hpp"
#include "harness/large_data.hpp"
#include "harness/trial.hpp"
#include "support/text.hpp"

namespace warplab {

struct Addends {
  Buffer<float> a, b, sum;
  std::size_t n;
};

using Adder = std::function<Step(const Addends&)>;

// `shifts` moves a, b and sum off their alignment, by that many floats.
inline void check_vector_sum(Device& device, std::size_t n, const Adder& add,
                             const std::string& detail = "",
                             std::array<std::size_t, 3> shifts = {}) {
  device.begin(size_scenario(n) + detail);
  const std::vector<float> a = device.random().values(n);
  const std::vector<float> b = device.random().values(n);
  const Addends buffers{device.input("a", a, {shifts[0]}), device.input("b", b, {shifts[1]}),
                        device.output<float>("sum", n, {shifts[2]}), n};
  const Activity activity = device.run(add(buffers));
  expect_values(device, buffers.sum, [&](std::size_t i) { return a[i] + b[i]; });
  expect_done_on_device(activity, 2 * n * sizeof(float));
}

inline void check_float_aligned_vector_sums(Device& device, const Adder& add) {
  for (const auto& shifts : std::vector<std::array<std::size_t, 3>>{
           {1, 1, 1}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}, {3, 2, 1}}) {
    check_vector_sum(device, 4099, add, ", pointers that are only float-aligned", shifts);
  }
}

inline TrialMaker vector_sum_trial(const Adder& add, const Adder& baseline,
                                   Placement placement = {}) {
  return [=](Device& device, std::size_t n) {
    const auto a = std::make_shared<Generated>(device, "a", n, Pattern::kUniform, placement);
    // One input serves as both at the largest size, so that more cards have room.
    const auto b = n >= kSizePast32Bits
                       ? a
                       : std::make_shared<Generated>(device, "b", n, Pattern::kUniform, placement);
    const Addends buffers{a->buffer(), b->buffer(), device.bare<float>("sum", n, placement), n};
    const Sampler sampler(device);
    return Trial{.description = floats_scenario(n, placement),
                 .submission = add(buffers),
                 .baseline = [=] { return Steps{baseline(buffers)}; },
                 .limit = [=, &device] { return copy_limit(device, 3 * n * sizeof(float)); },
                 .refresh =
                     [=, &device] {
                       a->refill(device);
                       b->refill(device);
                     },
                 .verify =
                     [=, &device](const Activity& activity) {
                       sampler.expect_values(device, buffers.sum,
                                             [&](std::size_t i) { return (*a)[i] + (*b)[i]; });
                       sampler.expect_unchanged(device, *a);
                       sampler.expect_unchanged(device, *b);
                       expect_done_on_device(activity, 2 * n * sizeof(float));
                     },
                 .covered = {buffers.a, buffers.b, buffers.sum}};
  };
}

// Code often takes another path for aligned pointers.
inline void check_vector_sums_past_32_bits(Device& device, const Adder& add) {
  for (const std::size_t shift : {0, 1}) {
    check_at_scale(device, kSizePast32Bits, vector_sum_trial(add, {}, {shift}));
  }
}

}  // namespace warplab
