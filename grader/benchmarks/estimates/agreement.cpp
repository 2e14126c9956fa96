#include "benchmarks/estimates/agreement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "grading/scoring.hpp"

namespace warplab {
namespace {

std::string row(const std::string& name, double measured, double estimated) {
  return fmt::format("{:<48}{:>12.1f}{:>14.1f}{:>7.2f}", name, measured, estimated,
                     estimated / measured);
}

}  // namespace

void Agreement::add(const Version& version, const std::vector<Timing>& measured,
                    const std::vector<Timing>& estimated) {
  const int real = points_for(score_speed(*version.selection.task, measured, "measured"));
  const int guess = points_for(score_speed(*version.selection.task, estimated, "estimated"));
  bool is_close = true;
  for (std::size_t i = 0; i < measured.size(); ++i) {
    const double ratio = estimated.at(i).seconds / measured[i].seconds;
    is_close &= std::abs(ratio - 1) <= 0.25;
    worst_factor_ = std::max({worst_factor_, ratio, 1 / ratio});
    rows_ += row(i == 0 ? version.name : "  " + measured[i].name, measured[i].seconds * 1e6,
                 estimated[i].seconds * 1e6);
    rows_ += i == 0 ? fmt::format("  {} {} {}\n", real, real == guess ? "=" : "≠", guess) : "\n";
  }
  ++versions_;
  with_same_points_ += real == guess ? 1 : 0;
  close_versions_ += is_close ? 1 : 0;
}

void Agreement::add_kernel(const std::string& name, double measured, double estimated) {
  ++kernels_;
  close_kernels_ += std::abs(estimated / measured - 1) <= 0.3 ? 1 : 0;
  rows_ += row(name, measured, estimated) + "\n";
}

bool Agreement::meets_targets(int percent_with_same_points) const {
  return versions_ + kernels_ > 0 &&
         100 * with_same_points_ >= percent_with_same_points * versions_ &&
         100 * close_versions_ >= 90 * versions_ && worst_factor_ < 2 &&
         100 * close_kernels_ >= 80 * kernels_;
}

std::string Agreement::table() const {
  std::string text =
      fmt::format("{:>60}{:>14}  ratio  speed points\n{}", "measured µs", "estimated µs", rows_);
  if (versions_ > 0) {
    text += fmt::format(
        "Of {} versions, {} get the card's points and {} its times within 25%. The worst is off by "
        "{:.2f}×.\n",
        versions_, with_same_points_, close_versions_, worst_factor_);
  }
  if (kernels_ > 0)
    text += fmt::format("Of {} other kernels, {} are within 30%.\n", kernels_, close_kernels_);
  return text;
}

}  // namespace warplab
