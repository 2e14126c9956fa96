#include "harness/estimating.hpp"

#include <algorithm>
#include <cmath>

#include "estimate/cost_model.hpp"
#include "harness/probing.hpp"
#include "harness/statistics.hpp"

namespace warplab {
namespace {

constexpr RunSettings kSampling{.sample_work = 150'000, .work_limit = 8'000'000};
constexpr int kHostRounds = 5;

double estimate_own_steps(Device& device, const Steps& steps) {
  if (const std::optional<double> seconds = estimate_steps(device, steps)) return *seconds;
  throw std::runtime_error("a block of the lab's baseline or limit is too long to estimate");
}

// Only a sample measures footprints, which are then taken to be the same share of all sectors.
void borrow_footprints(const std::vector<KernelRun>& sampled, std::vector<KernelRun>& whole) {
  const auto scaled = [](double footprint, double sampled_sectors, double sectors) {
    return sampled_sectors > 0 ? std::llround(footprint * sectors / sampled_sectors) : 0;
  };
  for (std::size_t i = 0; i < std::min(sampled.size(), whole.size()); ++i) {
    const KernelRun& from = sampled[i];
    KernelRun& to = whole[i];
    if (from.name != to.name) return;
    to.footprint_load_sectors = scaled(from.footprint_load_sectors, from.counts.global_load_sectors,
                                       to.counts.global_load_sectors);
    to.footprint_store_sectors =
        scaled(from.footprint_store_sectors, from.counts.global_store_sectors,
               to.counts.global_store_sectors);
  }
}

// As on a card, the first call is a warm-up. Host code is timed as it runs on this machine.
double seconds_with_host_code(Device& device, const Trial& trial) {
  run_verified(device, trial, trial.submission, {});
  device.scrutiny = Scrutiny::kSomeElements;
  const bool is_slowed = device.session().job().checks_host_code;
  if (is_slowed) device.verdict().to_time_again.push_back(device.verdict().now_running);
  Samples seconds;
  for (int round = 0; round < (is_slowed ? 1 : kHostRounds); ++round) {
    trial.refresh();
    const Activity activity = device.run(trial.submission, {.clock = Clock::kHost});
    seconds.values.push_back(activity.seconds +
                             estimate_seconds(device.trace().kernels, activity.usage));
    trial.verify(activity);
  }
  return seconds.median();
}

}  // namespace

std::optional<double> estimate_steps(Device& device, const Steps& steps) {
  const std::optional<Activity> activity = device.sample(steps, kSampling);
  if (!activity) return std::nullopt;
  return estimate_seconds(device.trace().kernels, activity->usage);
}

Timing estimate_trial(Device& device, std::size_t size, const TrialMaker& make) {
  Trial trial = set_up_trial(device, size, make);
  std::vector<KernelRun> sampled;
  if (trial.clock == Clock::kDevice) {
    trial.refresh();
    if (device.sample({trial.submission}, kSampling)) sampled = device.trace().kernels;
  }

  trial = set_up_trial(device, size, make);
  const Limit limit = trial.limit();
  Timing timing{.description = trial.description,
                .limit_name = limit.name,
                .baseline_seconds = estimate_own_steps(device, trial.baseline())};
  for (const Steps& part : limit.parts) {
    timing.limit_seconds = std::max(timing.limit_seconds, estimate_own_steps(device, part));
  }

  const std::uint64_t work_limit = work_limit_for(device, size, make);
  trial = set_up_trial(device, size, make);
  if (trial.clock == Clock::kWall) {
    timing.seconds = seconds_with_host_code(device, trial);
    return timing;
  }
  trial.refresh();
  const Activity activity = device.run(trial.submission, {.work_limit = work_limit});
  Trace trace = device.trace();
  trial.verify(activity);
  borrow_footprints(sampled, trace.kernels);
  timing.seconds = estimate_seconds(trace.kernels, activity.usage);
  if (device.verdict().timings.empty()) device.verdict().typical_call = trace;
  return timing;
}

}  // namespace warplab
