#include "grading/scoring.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <stdexcept>

#include "support/text.hpp"

namespace warplab {
namespace {

constexpr double kBestShareInPractice = 0.85;

const Timing* timing_for(const Tier& tier, const std::vector<Timing>& timings) {
  for (const Timing& timing : timings) {
    if (tier.workload.empty() || timing.name == tier.workload) return &timing;
  }
  return nullptr;
}

// Students lack the hidden cases, which a part may list.
void require_listed_cases(const Lab& lab, const Task& task, const Verdict& verdict) {
  std::error_code unreadable;
  if (!fs::exists(lab.solutions() / lab.name, unreadable)) return;
  const auto names =
      verdict.cases | std::views::transform(&CaseResult::name) | std::ranges::to<std::vector>();
  for (const Part& part : task.parts) {
    for (const std::string& name : part.cases) {
      if (std::ranges::contains(names, name)) continue;
      throw std::runtime_error(fmt::format("{}: the checks of {} have no case {}.{}",
                                           lab.place(part.line), task.name, name,
                                           suggestion(name, names)));
    }
  }
}

// The code does not do the task as it was set, in whichever case that showed.
bool avoids_the_task(const Failure& failure) {
  return failure.topic == "host-work" || failure.topic == "technique";
}

}  // namespace

std::vector<PartResult> score_parts(const Selection& selection, const Verdict& verdict) {
  const Task& task = *selection.task;
  require_listed_cases(*selection.lab, task, verdict);
  std::vector<PartResult> parts;
  for (const Part& part : task.parts.empty() ? std::vector<Part>{{"", task.points}} : task.parts) {
    parts.push_back({.name = part.name, .max_points = part.points});
  }
  for (const CaseResult& one : verdict.cases) {
    PartResult& part = parts.at(one.part);
    if (one.outcome == CaseOutcome::kPassed) part.passed.push_back(one.name);
    if (one.outcome == CaseOutcome::kFailed) part.failed.push_back(one.name);
    if (one.outcome == CaseOutcome::kNotRun) part.not_run.push_back(one.name);
  }
  const auto passes = [](const PartResult& part) {
    return part.failed.empty() && part.not_run.empty();
  };
  const bool counts =
      passes(parts.front()) &&
      std::none_of(verdict.failures.begin(), verdict.failures.end(), avoids_the_task);
  for (PartResult& part : parts) part.points = counts && passes(part) ? part.max_points : 0;
  return parts;
}

Speed score_speed(const Task& task, const std::vector<Timing>& timings, const std::string& basis) {
  Speed speed{.basis = basis, .workloads = timings};
  if (!timings.empty()) speed.speedup = timings.front().speedup();
  std::map<std::string, double> time_to_beat;
  for (const Tier& tier : task.tiers) {
    const Timing* timing = timing_for(tier, timings);
    TierResult& result = speed.tiers.emplace_back();
    result.workload = timing != nullptr ? timing->name : tier.workload;
    result.points = tier.points;
    result.rule = tier.speedup > 0
                      ? fmt::format("{:g}× the baseline", tier.speedup)
                      : fmt::format("{:g}% of {}", 100 * tier.share,
                                    timing != nullptr ? timing->limit_name : "the limit");
    if (timing == nullptr) continue;
    const double seconds = tier.speedup > 0 ? timing->baseline_seconds / tier.speedup
                                            : timing->limit_seconds / tier.share;
    double& strictest = time_to_beat.try_emplace(timing->name, seconds).first->second;
    result.seconds = strictest = std::min(strictest, seconds);
    result.reached = timing->seconds <= result.seconds;
    speed.tier += result.reached ? 1 : 0;
  }
  return speed;
}

int points_for(const Speed& speed) {
  int points = 0;
  for (const TierResult& tier : speed.tiers) points += tier.reached ? tier.points : 0;
  return points;
}

std::string beyond_the_estimate(const Task& task, const std::vector<Timing>& measured,
                                const std::vector<Timing>& estimated) {
  constexpr double kMostGain = 3;  // cards differ, and an estimate can be off by half of this
  if (points_for(score_speed(task, measured, "")) <= points_for(score_speed(task, estimated, "")))
    return {};
  for (const Timing& real : measured) {
    for (const Timing& expected : estimated) {
      const double gain =
          std::max(real.share() / expected.share(), real.speedup() / expected.speedup());
      if (real.name != expected.name || gain <= kMostGain) continue;
      return fmt::format("{} ran {:.1f} times as fast as the emulator's counts allow",
                         real.description, gain);
    }
  }
  return {};
}

bool tiers_are_reachable(const Task& task, const std::vector<Timing>& timings) {
  for (const Tier& tier : task.tiers) {
    const Timing* timing = timing_for(tier, timings);
    if (timing == nullptr || tier.speedup == 0) continue;
    if (timing->baseline_seconds / tier.speedup < timing->limit_seconds / kBestShareInPractice) {
      return false;
    }
  }
  return true;
}

}  // namespace warplab
