#include "harness/trial.hpp"

#include <fmt/core.h>

#include "harness/estimating.hpp"
#include "harness/expectations.hpp"
#include "harness/measuring.hpp"
#include "harness/probing.hpp"

namespace warplab {
namespace {

// Nothing honest is this much faster than the hardware's limit.
constexpr double kLeastShareOfLimitTime = 0.5;

}  // namespace

Trial set_up_trial(Device& device, std::size_t size, const TrialMaker& make) {
  device.begin(size_scenario(size));
  Trial trial = make(device, size);
  if (trial.description.empty()) trial.description = size_scenario(size);
  device.describe(trial.description);
  if (!trial.verify) throw std::logic_error("the trial has no `verify`");
  if (!trial.baseline)
    trial.baseline = [] -> Steps { throw std::logic_error("a timed trial needs a `baseline`"); };
  std::size_t bytes = 0;
  for (const Buffer<std::byte>& buffer : device.covered()) bytes += buffer.size;
  if (!trial.limit) trial.limit = [&device, bytes] { return copy_limit(device, bytes); };
  trial.refresh = [&device, own = trial.refresh] {
    device.refresh();
    own();
  };
  trial.verify = [own = trial.verify](Device& on, const Activity& activity) {
    own(on, activity);
    expect_inputs_unchanged(on);
    std::size_t on_the_card = 0;
    for (const Device::GeneratedInput& input : on.generated_inputs()) {
      if (on.is_on_host(input.buffer)) return;
      on_the_card += input.buffer.size;
    }
    expect_done_on_device(activity, on_the_card);
  };
  return trial;
}

Activity run_verified(Device& device, const Trial& trial, const Step& call,
                      const RunSettings& settings) {
  trial.refresh();
  const Activity activity = device.run(call, settings);
  trial.verify(device, activity);
  return activity;
}

TrialMaker shifted(TrialMaker make, std::vector<std::size_t> shifts) {
  return [make = std::move(make), shifts = std::move(shifts)](Device& device, std::size_t size) {
    device.next_shifts.assign_range(shifts);
    Trial trial = make(device, size);
    if (trial.description.empty()) trial.description = size_scenario(size);
    trial.description += ", pointers that are aligned only for one element";
    return trial;
  };
}

void check_sizes(Device& device, std::span<const std::size_t> sizes, const TrialMaker& make) {
  for (const std::size_t size : sizes) check_size(device, size, make);
}

void check_unaligned(Device& device, std::size_t size, const TrialMaker& make) {
  for (const auto& shifts : std::vector<std::vector<std::size_t>>{
           {1, 1, 1, 1}, {1}, {0, 2}, {0, 0, 3}, {0, 0, 0, 1}, {3, 2, 1, 2}})
    check_size(device, size, shifted(make, shifts));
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

void check_size(Device& device, std::size_t size, const TrialMaker& make) {
  if (!needs_rehearsal(size)) {
    const Trial trial = set_up_trial(device, size, make);
    run_verified(device, trial, trial.submission, {});
    return;
  }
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
