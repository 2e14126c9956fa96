#include "grading/tier_proposal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

namespace warplab {
namespace {

// Below this, the share of the limit says little to a student.
constexpr double kLeastShare = 0.1;

double two_digits_of(double number) { return std::stod(fmt::format("{:.2g}", number)); }

void add_tiers(const std::string& workload, std::vector<Timing> timings, std::vector<Tier>& tiers) {
  std::ranges::sort(timings, {}, &Timing::speedup);
  double slower = 1;  // the baseline
  bool is_first = true;
  for (const Timing& timing : timings) {
    if (timing.speedup() >= kSmallestGap * slower) {
      const double speedup = std::sqrt(slower * timing.speedup());
      const double share = speedup * timing.limit_seconds / timing.baseline_seconds;
      const bool is_share = !std::exchange(is_first, false) && share >= kLeastShare && share <= 1;
      tiers.push_back(
          {workload, is_share ? 0 : two_digits_of(speedup), is_share ? two_digits_of(share) : 0});
    }
    slower = std::max(slower, timing.speedup());
  }
}

}  // namespace

std::vector<Tier> propose_tiers(const std::vector<Timing>& timings, int points) {
  std::map<std::string, std::vector<Timing>> by_workload;
  for (const Timing& timing : timings) by_workload[timing.name].push_back(timing);
  std::vector<Tier> tiers;
  for (const auto& [name, own] : by_workload)
    add_tiers(by_workload.size() > 1 ? name : "", own, tiers);
  for (const auto [i, tier] : std::views::enumerate(tiers))
    tier.points = static_cast<int>((points + i) / std::ssize(tiers));
  return tiers;
}

std::string tiers_text(const std::vector<Tier>& tiers) {
  std::string text = "tiers = [\n";
  for (const Tier& tier : tiers) {
    text += fmt::format(
        "  {{ {}{} = {}, points = {} }},\n",
        tier.workload.empty() ? "" : fmt::format("workload = \"{}\", ", tier.workload),
        tier.share > 0 ? "share" : "speedup", std::max(tier.share, tier.speedup), tier.points);
  }
  return text + "]\n";
}

}  // namespace warplab
