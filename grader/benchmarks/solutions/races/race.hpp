// Each solution against its library peers, as cases for the harness. The job's first module is the
// solution. Every call of either gets new inputs, and has its result checked.
#pragma once

#include "harness/checks.hpp"
#include "harness/measuring.hpp"

// Adds a Timing for each peer, whose time stands in the baseline's place.
inline void race_peers(Device& device, std::size_t size, const TrialMaker& make) {
  Trial trial = set_up_trial(device, size, make);
  // cuBLAS carries a runtime of its own, whose launches the worker cannot count.
  trial.verify = [verify = trial.verify](Device& on, Activity activity) {
    ++activity.usage.launches;
    verify(on, activity);
  };
  std::vector<Contender> contenders;
  Step step = trial.submission;
  for (std::size_t module = 0; module < device.session().job().modules.size(); ++module) {
    step.module = module;
    contenders.push_back({{step}, true});
  }
  const std::size_t modules = contenders.size();
  const Limit limit = trial.limit();
  contenders.push_back({limit.parts.front()});
  race(device, trial, contenders, 0.3);
  for (std::size_t peer = 1; peer < modules; ++peer) {
    device.verdict().timings.push_back({.name = "peer",
                                        .description = trial.description,
                                        .limit_name = limit.name,
                                        .seconds = contenders[0].seconds.median(),
                                        .baseline_seconds = contenders[peer].seconds.median(),
                                        .limit_seconds = contenders.back().seconds.median()});
  }
}

inline void race_vectors(Device& device, const TrialMaker& make) {
  for (const std::size_t n :
       {1 << 12, 50'000, 1 << 18, 1 << 20, 3'000'017, 1 << 24, 1 << 26, 100'000'007, 1 << 28}) {
    race_peers(device, n, make);
    if (n % 2 == 1) race_peers(device, n, shifted(make, {1, 1, 1}));
  }
}
