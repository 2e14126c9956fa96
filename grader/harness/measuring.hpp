// Trials on a card.
#pragma once

#include "harness/statistics.hpp"
#include "harness/trial.hpp"

namespace warplab {

struct Contender {
  Steps steps;
  bool verified = false;  // gets the trial's new inputs before each call, and its check after
  Samples seconds;
  Samples round_trips;
};

// Times the contenders in turn, round after round, until their medians are settled or
// the time is up. Only the warm-up has every element checked.
void race(Device& device, const Trial& trial, std::vector<Contender>& contenders, double seconds);

// Throws std::runtime_error when the machine stays too noisy to time the grader's own code.
Timing measure_trial(Device& device, std::size_t size, const TrialMaker& make);

void run_at_scale(Device& device, std::size_t size, const TrialMaker& make);
double measure_steps(Device& device, const Steps& steps);

}  // namespace warplab
