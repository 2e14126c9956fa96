#include "grading/scoring.hpp"

#include <fmt/core.h>

#include <map>

namespace warplab {
namespace {

constexpr double kBestShareInPractice = 0.85;

const Timing* timing_for(const Tier& tier, const std::vector<Timing>& timings) {
  for (const Timing& timing : timings) {
    if (tier.workload.empty() || timing.name == tier.workload) return &timing;
  }
  return nullptr;
}

}  // namespace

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
