#include "race.hpp"
#include "trials.hpp"

CHECK_CASE(arena, beside_its_baseline) {
  for (const std::size_t count : {10, 200, 2'000})
    time_trial(device, "baseline", count, arena_trial);
  // The baseline would take seconds a call here.
  for (const std::size_t count : {20'000, 100'000}) {
    const Trial trial = set_up_trial(device, count, arena_trial);
    const Limit limit = trial.limit();
    std::vector<Contender> contenders{{{trial.submission}, true}, {limit.parts.front()}};
    race(device, trial, contenders, 0);
    device.verdict().timings.push_back({.name = "limit",
                                        .description = trial.description,
                                        .limit_name = limit.name,
                                        .seconds = contenders[0].seconds.median(),
                                        .limit_seconds = contenders[1].seconds.median()});
  }
}
