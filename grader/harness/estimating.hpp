// Timed trials on the emulator. The submission runs whole, has every element checked, and is
// estimated from that run. Samples serve for the grader's own kernels.
#pragma once

#include <optional>

#include "harness/trial.hpp"

namespace warplab {

Timing estimate_trial(Device& device, std::size_t size, const TrialMaker& make);

// From a sample alone. Nothing when the steps cannot be sampled.
std::optional<double> estimate_steps(Device& device, const Steps& steps,
                                     Clock clock = Clock::kDevice);

}  // namespace warplab
