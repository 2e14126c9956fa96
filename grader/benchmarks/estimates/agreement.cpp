#include "benchmarks/estimates/agreement.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grading/scoring.hpp"

namespace warplab {

void Agreement::add(const Version& version, const std::vector<Timing>& measured,
                    const std::vector<Timing>& estimated) {
  const Speed real = score_speed(*version.selection.task, measured, "measured");
  const Speed guess = score_speed(*version.selection.task, estimated, "estimated");
  // Tier by tier, so that a gain on one workload cannot hide a loss on another.
  int apart = 0;
  for (std::size_t i = 0; i < real.tiers.size(); ++i) {
    apart += real.tiers[i].reached != guess.tiers[i].reached ? 1 : 0;
  }
  ++versions_;
  agreeing_ += apart == 0 ? 1 : 0;
  furthest_ = std::max(furthest_, apart);
  for (std::size_t i = 0; i < measured.size(); ++i) {
    const double ratio = estimated.at(i).seconds / measured[i].seconds;
    error_factors_.push_back(std::max(ratio, 1 / ratio));
    rows_ += fmt::format("{:<38}{:<6}{:>12.1f}{:>14.1f}", i == 0 ? version.name : "",
                         measured[i].name, measured[i].seconds * 1e6, estimated[i].seconds * 1e6);
    rows_ +=
        i == 0 ? fmt::format("  {} {} {}\n", real.tier, apart == 0 ? "=" : "≠", guess.tier) : "\n";
  }
}

bool Agreement::is_good_enough() const {
  return versions_ > 0 && furthest_ < 2 && 10 * agreeing_ >= 9 * versions_;
}

std::string Agreement::table() const {
  std::vector<double> factors = error_factors_;
  std::sort(factors.begin(), factors.end());
  return fmt::format(
      "{:>56}{:>14}  tiers\n{}"
      "Tiers agree for {} of {} versions, and are at most {} apart.\n"
      "Times are off by a factor of {:.2f} at the median, and {:.2f} at worst.\n",
      "measured µs", "estimated µs", rows_, agreeing_, versions_, furthest_,
      factors.at(factors.size() / 2), factors.back());
}

}  // namespace warplab
