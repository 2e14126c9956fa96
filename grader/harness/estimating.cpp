#include "harness/estimating.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "estimate/cost_model.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr RunSettings kSampling{.sample_work = 150'000, .work_limit = 8'000'000};

// Code that cannot be sampled runs whole at this fraction of the size.
constexpr std::size_t kFallbackShrink = 32;

// Sampled blocks leave counters and flags half done, so the worker is not used again.
class SpoiledWorker {
 public:
  explicit SpoiledWorker(Device& device) : device_(device) {}
  SpoiledWorker(const SpoiledWorker&) = delete;
  SpoiledWorker& operator=(const SpoiledWorker&) = delete;
  ~SpoiledWorker() { device_.session().close(); }

 private:
  Device& device_;
};

// The first and the last block always run, and others spread between them, so a right answer is
// seen to get well into the last third of each buffer.
void expect_covered(const Trace& trace, const Buffer<float>& buffer) {
  std::uint64_t reached = 0;
  for (const KernelRun& kernel : trace.kernels) {
    for (const Reach& reach : kernel.reach) {
      if (reach.buffer == buffer.name) reached = std::max(reached, reach.offset / sizeof(float));
    }
  }
  if (reached >= buffer.size / 3 * 2) return;
  const bool past_int = buffer.size > std::size_t{1} << 31;
  throw CaseFailure(
      "unwritten",
      fmt::format("no thread gets to the end of {}: the sampled blocks stop at element "
                  "{}{}",
                  buffer.name, with_commas(reached),
                  past_int ? ". Has an int index overflowed?" : ""));
}

// Gives nothing when a block is too long to run, or waits for one that is not in the sample.
std::optional<Activity> sample_submission(Device& device, const Trial& trial) {
  try {
    const Activity activity = device.run(trial.submission, kSampling);
    device.stop_at_findings();
    // Copies are not traced, so they may have taken a kernel's place.
    if (activity.usage.device_bytes < trial.covered.at(0).size) {
      for (const Buffer<float>& buffer : trial.covered) expect_covered(device.trace(), buffer);
    }
    return activity;
  } catch (const CaseFailure&) {
    device.gather_findings();
    const auto is_hang = [](const Finding& finding) { return finding.kind == "hang"; };
    if (std::none_of(device.findings().begin(), device.findings().end(), is_hang)) throw;
    device.start_over();
    return std::nullopt;
  }
}

Activity run_whole(Device& device, const Trial& trial, Trace& trace) {
  trial.refresh();
  const Activity activity = device.run(trial.submission);
  trace = device.trace();
  trial.verify(activity);
  return activity;
}

}  // namespace

double estimate_steps(Device& device, const Steps& steps) {
  const Usage usage = device.run(steps, kSampling).usage;
  return estimate_seconds(device.trace().kernels, usage);
}

Timing estimate_trial(Device& device, std::size_t size, const TrialMaker& make) {
  const SpoiledWorker spoiled(device);
  const Trial trial = set_up_trial(device, size, make);
  const Limit limit = trial.limit();
  Timing timing{.description = trial.description,
                .limit_name = limit.name,
                .baseline_seconds = estimate_steps(device, trial.baseline())};
  for (const Steps& part : limit.parts) {
    timing.limit_seconds = std::max(timing.limit_seconds, estimate_steps(device, part));
  }

  Trace trace;
  if (trial.clock == Clock::kWall) {
    const Activity whole = run_whole(device, trial, trace);
    timing.seconds = estimate_seconds(trace.kernels, whole.usage);
  } else if (const std::optional<Activity> sampled = sample_submission(device, trial)) {
    trace = device.trace();
    timing.seconds = estimate_seconds(trace.kernels, sampled->usage);
  } else {
    const Activity whole =
        run_whole(device, set_up_trial(device, size / kFallbackShrink, make), trace);
    timing.seconds = estimate_seconds(trace.kernels, whole.usage, kFallbackShrink);
  }
  if (device.verdict().timings.empty()) device.verdict().typical_call = trace;
  return timing;
}

void sample_at_scale(Device& device, std::size_t size, const TrialMaker& make) {
  const SpoiledWorker spoiled(device);
  if (!sample_submission(device, set_up_trial(device, size, make))) {
    throw CaseSkipped("a block of this launch is too long for the emulator to sample");
  }
}

}  // namespace warplab
