#include "harness/estimating.hpp"

#include <algorithm>

#include "harness/probing.hpp"
#include "harness/statistics.hpp"

namespace warplab {
namespace {

constexpr int kHostRounds = 5;

double estimate_own_steps(Device& device, const Steps& steps, Clock clock) {
  if (const std::optional<double> seconds = estimate_steps(device, steps, clock)) return *seconds;
  throw std::runtime_error("a block of the lab's baseline or limit is too long to estimate");
}

// As on a card, the first call is a warm-up. Host code is timed as it runs on this machine.
Trace with_host_code(Device& device, const Trial& trial) {
  run_verified(device, trial, trial.submission, {});
  device.scrutiny = Scrutiny::kSomeElements;
  const bool is_slowed = device.session().job().checks_host_code;
  if (is_slowed) device.verdict().to_time_again.push_back(device.verdict().now_running);
  Samples seconds;
  Trace trace;
  for (int round = 0; round < (is_slowed ? 1 : kHostRounds); ++round) {
    trial.refresh();
    const Activity activity = device.run(trial.submission, {.clock = Clock::kHost});
    seconds.values.push_back(activity.seconds);
    trace = device.trace();
    trial.verify(device, activity);
  }
  if (is_slowed) return trace;                            // by the checks, so its time says nothing
  const double least = std::ranges::min(seconds.values);  // a busy machine only adds
  trace.estimate.seconds += least;
  trace.estimate.shares.push_back({.topic = "host-code", .seconds = least});
  return trace;
}

Trace with_the_card_alone(Device& device, const Trial& trial, std::uint64_t work_limit) {
  trial.refresh();
  const Activity activity =
      device.run(trial.submission, {.clock = Clock::kDevice, .work_limit = work_limit});
  Trace trace = device.trace();
  trial.verify(device, activity);
  return trace;
}

}  // namespace

std::optional<double> estimate_steps(Device& device, const Steps& steps, Clock clock) {
  if (!device.sample(steps, {.clock = clock, .sample_work = 150'000, .work_limit = 8'000'000}))
    return std::nullopt;
  return device.trace().estimate.seconds;
}

Timing estimate_trial(Device& device, std::size_t size, const TrialMaker& make) {
  Trial trial = set_up_trial(device, size, make);
  const Limit limit = trial.limit();
  Timing timing{.description = trial.description,
                .limit_name = limit.name,
                .baseline_seconds = estimate_own_steps(device, trial.baseline(), trial.clock)};
  for (const Steps& part : limit.parts) {
    timing.limit_seconds =
        std::max(timing.limit_seconds, estimate_own_steps(device, part, trial.clock));
  }

  const std::uint64_t work_limit = work_limit_for(device, size, make);
  trial = set_up_trial(device, size, make);
  const Trace trace = trial.clock == Clock::kWall ? with_host_code(device, trial)
                                                  : with_the_card_alone(device, trial, work_limit);
  timing.seconds = trace.estimate.seconds;
  timing.estimate = trace.estimate;
  timing.advice = advise_on_call(trace);
  if (device.verdict().timings.empty()) device.verdict().typical_call = trace;
  return timing;
}

}  // namespace warplab
