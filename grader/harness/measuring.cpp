#include "harness/measuring.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <span>

namespace warplab {
namespace {

constexpr int kFewestRounds = 15;
constexpr int kFewestLongRounds = 5;
constexpr int kMostRounds = 301;
constexpr double kSettledUncertainty = 0.003;
constexpr double kSecondsWorthSpending = 1.5;
constexpr int kAttempts = 3;

constexpr double kLongestTimedCall = 0.25;
constexpr double kLongestCheckedCall = 10;

// Calls to the driver vary far more than kernels do, and their tiers lie further apart.
double tolerable_uncertainty(Clock clock) { return clock == Clock::kWall ? 0.15 : 0.03; }

double verified_seconds(Device& device, const Trial& trial, const Step& call) {
  return run_verified(device, trial, call, {.clock = trial.clock}).seconds;
}

double predicted_seconds(Device& device, std::size_t size, const TrialMaker& make) {
  if (!needs_rehearsal(size)) return 0;
  const Trial trial = set_up_trial(device, size / kRehearsalShrink, make);
  device.scrutiny = Scrutiny::kSomeElements;
  const double first = verified_seconds(device, trial, trial.submission);
  return std::min(first, verified_seconds(device, trial, trial.submission)) * kRehearsalShrink;
}

// Student code shares the worker's process, and so its timer. The round trips are timed here: none
// is shorter than the work in it, and the first contender's take no longer on top than the others'.
bool is_borne_out(const std::vector<Contender>& contenders) {
  constexpr double kShareOfDoubt = 1.25;
  constexpr double kSecondsOfDoubt = 200e-6;
  const auto quickest = [](const Samples& samples) { return std::ranges::min(samples.values); };
  double on_top = 0;
  for (const Contender& own : std::span(contenders).subspan(1)) {
    if (own.seconds.median() > kShareOfDoubt * own.round_trips.median()) return false;
    on_top = std::max(on_top, quickest(own.round_trips) - quickest(own.seconds));
  }
  return quickest(contenders[0].round_trips) - on_top <=
         kShareOfDoubt * contenders[0].seconds.median() + kSecondsOfDoubt;
}

}  // namespace

void race(Device& device, const Trial& trial, std::vector<Contender>& contenders, double seconds) {
  const auto time_once = [&](const Contender& contender) {
    const RunSettings settings{.clock = trial.clock};
    return contender.verified ? run_verified(device, trial, contender.steps.front(), settings)
                              : device.run(contender.steps, settings);
  };
  for (Contender& contender : contenders) {
    contender.seconds = contender.round_trips = {};
    time_once(contender);  // loads the code and wakes the card
  }
  device.scrutiny = Scrutiny::kSomeElements;
  const auto start = std::chrono::steady_clock::now();
  for (int round = 1; round <= kMostRounds; ++round) {
    bool settled = true;
    for (Contender& contender : contenders) {
      const Activity activity = time_once(contender);
      contender.seconds.values.push_back(activity.seconds);
      contender.round_trips.values.push_back(activity.round_trip_seconds);
      settled &= contender.seconds.uncertainty() <= kSettledUncertainty;
    }
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    // Rounds of a second or more average their noise out within themselves.
    const int fewest = spent.count() > round ? kFewestLongRounds : kFewestRounds;
    if (round >= fewest && (settled || spent.count() > seconds)) return;
  }
}

Timing measure_trial(Device& device, std::size_t size, const TrialMaker& make) {
  const double predicted = predicted_seconds(device, size, make);
  const bool too_slow = predicted > kLongestTimedCall;
  if (too_slow && predicted <= kLongestCheckedCall) run_at_scale(device, size, make);
  const Trial trial = set_up_trial(device, too_slow ? size / kRehearsalShrink : size, make);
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
    if (noise <= tolerable && contenders[0].seconds.uncertainty() <= tolerable &&
        is_borne_out(contenders))
      break;
  }
  // A submission that alone is unsteady keeps its median.
  if (noise > tolerable_uncertainty(trial.clock)) {
    throw std::runtime_error(fmt::format(
        "the card is too noisy to time on: in {} attempts the grader's own code stayed uncertain "
        "by {:.0f}%. Is another program using it?",
        kAttempts, 100 * noise));
  }
  if (!is_borne_out(contenders)) {
    device.verdict().review =
        "the times for " + trial.description + " disagree with the grader's own clock";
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
  if (too_slow && timing.speedup() > 1) {
    throw std::runtime_error(
        "the code was very slow at first and then fast. Is another program using the card?");
  }
  return timing;
}

void run_at_scale(Device& device, std::size_t size, const TrialMaker& make) {
  if (predicted_seconds(device, size, make) > kLongestCheckedCall) {
    throw CaseSkipped("this code would take too long at that size");
  }
  const Trial trial = set_up_trial(device, size, make);
  verified_seconds(device, trial, trial.submission);
}

double measure_steps(Device& device, const Steps& steps) {
  Samples seconds;
  for (int round = 0; round < 3; ++round) {
    seconds.values.push_back(device.run(steps, {.clock = Clock::kDevice}).seconds);
  }
  return seconds.median();
}

}  // namespace warplab
