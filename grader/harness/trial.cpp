#include "harness/trial.hpp"

#include <fmt/core.h>

#include "harness/estimating.hpp"
#include "harness/measuring.hpp"
#include "harness/probing.hpp"

namespace warplab {
namespace {

// Nothing honest is this much faster than the hardware's limit.
constexpr double kLeastShareOfLimitTime = 0.5;

}  // namespace

Trial set_up_trial(Device& device, std::size_t size, const TrialMaker& make) {
  device.begin("");
  Trial trial = make(device, size);
  device.describe(trial.description);
  for (const Buffer<float>& buffer : trial.covered) {
    if (device.is_unfilled(buffer)) device.fill(buffer, {Pattern::kPoisoned});
  }
  return trial;
}

Activity run_verified(Device& device, const Trial& trial, const Step& call,
                      const RunSettings& settings) {
  trial.refresh();
  const Activity activity = device.run(call, settings);
  trial.verify(activity);
  return activity;
}

void time_trial(Device& device, const std::string& name, std::size_t size, const TrialMaker& make) {
  Timing timing = device.session().job().emulated ? estimate_trial(device, size, make)
                                                  : measure_trial(device, size, make);
  timing.name = name;
  Verdict& verdict = device.verdict();
  if (timing.seconds >= kLeastShareOfLimitTime * timing.limit_seconds) {
    verdict.timings.push_back(timing);
    return;
  }
  verdict.review = fmt::format("{} took {:.3g} µs where {} allows {:.3g} µs", timing.description,
                               timing.seconds * 1e6, timing.limit_name, timing.limit_seconds * 1e6);
  verdict.notes.push_back(verdict.review + ", so it earns no speed points");
}

void check_at_scale(Device& device, std::size_t size, const TrialMaker& make) {
  if (device.session().job().emulated) return emulate_at_scale(device, size, make);
  try {
    run_at_scale(device, size, make);
  } catch (const OutOfDeviceMemory& error) {
    throw CaseSkipped(error.what());
  } catch (const CaseFailure&) {
    // Working memory as large as the input is no mistake, and whether it fits depends on the card.
    if (device.session().take_refused_bytes() == 0) throw;
    device.start_over();
    throw CaseSkipped("the card has no room for this code's working memory at that size");
  }
}

double rough_seconds(Device& device, const Steps& steps) {
  if (!device.session().job().emulated) return measure_steps(device, steps);
  if (const std::optional<double> seconds = estimate_steps(device, steps)) return *seconds;
  throw CaseSkipped("this code cannot be estimated from a few of its blocks");
}

Limit copy_limit(Device& device, std::size_t bytes) {
  const auto from = device.bare<std::byte>("copy source", bytes / 2);
  const auto to = device.bare<std::byte>("copy target", bytes / 2);
  return {"copy bandwidth",
          {{Step{.kind = Step::Kind::kCopy, .arguments = {to.address, from.address, bytes / 2}}}}};
}

Steps multiply_adds(std::size_t count) {
  constexpr std::size_t kPerThread = 1024;
  const Entry<void(float, float*)> probe("probe_multiply_add");
  return {probe.launch(covering(count / kPerThread), 0.0F, Buffer<float>())};
}

Limit launch_limit() {
  return {"an empty launch", {{Entry<void()>("probe_nothing").launch(covering(1, 32))}}};
}

}  // namespace warplab
