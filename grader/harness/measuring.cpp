#include "harness/measuring.hpp"

#include <fmt/core.h>

#include <chrono>

namespace warplab {
namespace {

constexpr int kFewestRounds = 15;
constexpr int kFewestLongRounds = 5;
constexpr int kMostRounds = 301;
constexpr double kSettledUncertainty = 0.003;
constexpr double kSecondsWorthSpending = 1.5;
constexpr int kAttempts = 3;

// A trial is first run this much smaller, to learn whether the code is too slow for the real one.
constexpr std::size_t kRehearsalShrink = 256;
constexpr std::size_t kSmallestRehearsal = 4096;
constexpr double kLongestTimedCall = 0.25;
constexpr double kLongestCheckedCall = 8;

// Calls to the driver vary far more than kernels do, and their tiers lie further apart.
double tolerable_uncertainty(Clock clock) { return clock == Clock::kWall ? 0.15 : 0.03; }

double run_verified(Device& device, const Trial& trial, const Steps& steps) {
  trial.refresh();
  const Activity activity = device.run(steps, {.clock = trial.clock});
  trial.verify(activity);
  return activity.seconds;
}

double predicted_seconds(Device& device, std::size_t size, const TrialMaker& make) {
  if (size / kRehearsalShrink < kSmallestRehearsal) return 0;
  const Trial trial = set_up_trial(device, size / kRehearsalShrink, make);
  const double first = run_verified(device, trial, {trial.submission});
  return std::min(first, run_verified(device, trial, {trial.submission})) * kRehearsalShrink;
}

}  // namespace

void race(Device& device, const Trial& trial, std::vector<Contender>& contenders, double seconds) {
  const auto time_once = [&](const Contender& contender) {
    if (contender.verified) return run_verified(device, trial, contender.steps);
    return device.run(contender.steps, {.clock = trial.clock}).seconds;
  };
  for (Contender& contender : contenders) {
    contender.seconds = {};
    time_once(contender);  // loads the code and wakes the card
  }
  const auto start = std::chrono::steady_clock::now();
  for (int round = 1; round <= kMostRounds; ++round) {
    bool settled = true;
    for (Contender& contender : contenders) {
      contender.seconds.values.push_back(time_once(contender));
      settled &= contender.seconds.uncertainty() <= kSettledUncertainty;
    }
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    // Rounds of a second or more average their noise out within themselves.
    const int fewest = spent.count() > round ? kFewestLongRounds : kFewestRounds;
    if (round >= fewest && (settled || spent.count() > seconds)) return;
  }
}

Timing measure_trial(Device& device, std::size_t size, const TrialMaker& make) {
  if (predicted_seconds(device, size, make) > kLongestTimedCall) size /= kRehearsalShrink;
  const Trial trial = set_up_trial(device, size, make);
  const Limit limit = trial.limit();
  std::vector<Contender> contenders{{{trial.submission}, true}, {trial.baseline()}};
  for (const Steps& part : limit.parts) contenders.push_back({part});

  double noise = 0;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    race(device, trial, contenders, kSecondsWorthSpending);
    noise = 0;
    for (std::size_t i = 1; i < contenders.size(); ++i) {
      noise = std::max(noise, contenders[i].seconds.uncertainty());
    }
    const double tolerable = tolerable_uncertainty(trial.clock);
    if (noise <= tolerable && contenders[0].seconds.uncertainty() <= tolerable) break;
  }
  // A submission that alone is unsteady keeps its median.
  if (noise > tolerable_uncertainty(trial.clock)) {
    throw std::runtime_error(fmt::format(
        "the card is too noisy to time on: in {} attempts the grader's own code stayed uncertain "
        "by {:.0f}%. Is another program using it?",
        kAttempts, 100 * noise));
  }
  Timing timing{.description = trial.description,
                .limit_name = limit.name,
                .seconds = contenders[0].seconds.median(),
                .baseline_seconds = contenders[1].seconds.median(),
                .spread = contenders[0].seconds.spread(),
                .rounds = static_cast<int>(contenders[0].seconds.values.size())};
  for (std::size_t i = 2; i < contenders.size(); ++i) {
    timing.limit_seconds = std::max(timing.limit_seconds, contenders[i].seconds.median());
  }
  return timing;
}

void run_at_scale(Device& device, std::size_t size, const TrialMaker& make) {
  if (predicted_seconds(device, size, make) > kLongestCheckedCall) {
    throw CaseSkipped("this code would take too long at that size");
  }
  const Trial trial = set_up_trial(device, size, make);
  run_verified(device, trial, {trial.submission});
}

double measure_steps(Device& device, const Steps& steps) {
  Samples seconds;
  for (int round = 0; round < 3; ++round) {
    seconds.values.push_back(device.run(steps, {.clock = Clock::kDevice}).seconds);
  }
  return seconds.median();
}

}  // namespace warplab
