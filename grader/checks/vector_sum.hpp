// sum = a + b on the device, for every task that computes it.
#pragma once

#include "harness/checks.hpp"

struct Addends {
  Buffer<float> a, b, sum;
  std::size_t n;
};

using Adder = std::function<Step(const Addends&)>;

inline TrialMaker vector_sums(const Adder& add, const std::string& detail = "",
                              const Adder& baseline = {}) {
  return [=](Device& device, std::size_t n) {
    const auto a = device.generated<float>("a", n);
    // One input serves as both at the largest size, so that more cards have room.
    const auto b = n >= kSizePast32Bits ? a : device.generated<float>("b", n);
    const Addends buffers{a, b, device.output<float>("sum", n), n};
    return Trial{.description = size_scenario(n) + detail,
                 .submission = add(buffers),
                 .baseline = [=] { return Steps{baseline(buffers)}; },
                 .verify = values_are(buffers.sum, [=](std::size_t i) { return a[i] + b[i]; })};
  };
}

// Code often takes another path for aligned pointers.
inline void check_sums_past_32_bits(Device& device, const TrialMaker& make) {
  check_size(device, kSizePast32Bits, make);
  check_size(device, kSizePast32Bits, shifted(make, {1, 1, 1}));
}
