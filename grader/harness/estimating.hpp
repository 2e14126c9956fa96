// Trials on the emulator. They run at their real size, but only a sample of each grid's blocks
// does: that gives the counts for the cost model, and shows stray accesses and bad launches.
#pragma once

#include "harness/trial.hpp"

namespace warplab {

Timing estimate_trial(Device& device, std::size_t size, const TrialMaker& make);
void sample_at_scale(Device& device, std::size_t size, const TrialMaker& make);
double estimate_steps(Device& device, const Steps& steps);

}  // namespace warplab
