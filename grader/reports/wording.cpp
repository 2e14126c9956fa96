#include "reports/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "reports/compile_errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "trace/limits.hpp"

namespace warplab {

namespace {

constexpr int kMostDecimals = 9;

// Rounded down, with `decimals` or as many more as it takes to stay at or above each bound that the
// value has reached. So the text is on the same side of every bound as the value.
std::string rounded_down(double value, int decimals, const std::vector<double>& bounds) {
  for (;; ++decimals) {
    const double scale = std::pow(10, decimals);
    double shown = std::round(value * scale) / scale;
    if (shown > value) shown = (std::round(value * scale) - 1) / scale;
    const auto is_between = [&](double bound) { return shown < bound && bound <= value; };
    if (decimals == kMostDecimals || std::none_of(bounds.begin(), bounds.end(), is_between)) {
      return fmt::format("{:.{}f}", shown, decimals);
    }
  }
}

// The numbers in the rules of the tiers: "2× the baseline", "85% of copy bandwidth".
std::vector<double> tier_bounds(const Speed& speed) {
  std::vector<double> bounds;
  bounds.reserve(speed.tiers.size());
  for (const TierResult& tier : speed.tiers) bounds.push_back(std::atof(tier.rule.c_str()));
  return bounds;
}

std::string with_decimals(double seconds, int more) {
  if (seconds >= 1) return fmt::format("{:.{}f} s", seconds, 2 + more);
  const double microseconds = seconds * 1e6;
  if (microseconds < 100) return fmt::format("{:.{}f} µs", microseconds, 1 + more);
  if (more > 0) return fmt::format("{:.{}f} µs", microseconds, more);
  return with_commas(static_cast<std::uint64_t>(std::llround(microseconds))) + " µs";
}

}  // namespace

std::string duration_text(double seconds) { return with_decimals(seconds, 0); }

std::string duration_text(double seconds, const Timing& timing, const Speed& speed) {
  int more = 0;
  for (const TierResult& tier : speed.tiers) {
    if (tier.reached || !is_tier_of(tier, timing, speed)) continue;
    while (more < kMostDecimals &&
           with_decimals(tier.seconds, more) == with_decimals(timing.seconds, more)) {
      ++more;
    }
  }
  return with_decimals(seconds, more);
}

std::string speedup_text(double speedup, const Speed& speed) {
  return rounded_down(speedup,
                      speedup >= 100  ? 0
                      : speedup >= 10 ? 1
                                      : 2,
                      tier_bounds(speed)) +
         "×";
}

std::string limits_text(std::span<const TimeShare> shares, std::size_t most) {
  constexpr double kSmallestShare = 0.05;
  double total = 0;
  for (const TimeShare& share : shares) total += share.seconds;
  std::vector<std::string> parts;
  for (const TimeShare& share : by_topic(shares)) {
    if (parts.size() == most || share.seconds < kSmallestShare * total) break;
    parts.push_back(fmt::format("{} {:.0f}%{}", words_for(share.topic).name,
                                100 * share.seconds / total,
                                share.line > 0 ? fmt::format(" (line {})", share.line) : ""));
  }
  return join(parts, ", ");
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string score_text(const TaskResult& result) {
  if (result.status == Status::kUngraded) return fmt::format("?/{}", result.max_points);
  return fmt::format("{}/{}", result.points, result.max_points);
}

std::string total_text(const Report& report) {
  return fmt::format("{}/{} points{}", report.points(), report.max_points(),
                     report.exit_status() == 2 ? " (incomplete)" : "");
}

std::string verdict_text(const TaskResult& result) {
  switch (result.status) {
    case Status::kPassed:
      if (!result.speed) return "correct";
      return fmt::format("correct, {} the baseline ({})",
                         speedup_text(result.speed->speedup, *result.speed), result.speed->basis);
    case Status::kFailed:
      if (result.cases_failed == 0) return "fails";
      return fmt::format(
          "fails {} of {}{}", result.cases_failed,
          counted(result.cases_failed + result.cases_passed, "case"),
          result.skipped.empty() ? "" : fmt::format(" ({} more not run)", result.skipped.size()));
    case Status::kNotStarted:
      return "not started";
    case Status::kMissing:
      return "no file " + result.task + ".cu";
    case Status::kCompileError:
      return "does not compile";
    case Status::kNotAllowed:
      return "uses something that the task rules out";
    case Status::kUngraded:
      break;
  }
  return "not graded: the grader could not do its job";
}

std::string backend_text(const Report& report) {
  return report.card.empty() ? "the " + report.backend : "the GPU (" + report.card + ")";
}

std::string timing_text(const Timing& timing, const Speed& speed) {
  std::string text = fmt::format("{}: {} {}, {} the baseline", timing.description,
                                 duration_text(timing.seconds, timing, speed), speed.basis,
                                 speedup_text(timing.speedup(), speed));
  if (timing.limit_seconds > 0) {
    text += fmt::format(", {}% of {}", rounded_down(100 * timing.share(), 0, tier_bounds(speed)),
                        timing.limit_name);
  }
  return text;
}

std::string part_text(const PartResult& part, const TaskResult& result) {
  const std::size_t cases = part.passed.size() + part.failed.size() + part.not_run.size();
  std::string text = fmt::format("{} of {} passed", part.passed.size(), counted(cases, "case"));
  if (!part.not_run.empty()) text += fmt::format(", {} not run", part.not_run.size());
  if (part.passed.size() < cases || part.points == part.max_points) return text;
  const PartResult& first = result.parts.front();
  return text + (first.failed.empty() ? "; no part counts while the code avoids the task"
                                      : "; counts once \"" + first.name + "\" passes");
}

bool is_tier_of(const TierResult& tier, const Timing& timing, const Speed& speed) {
  return timing.name == (tier.workload.empty() ? speed.workloads.front().name : tier.workload);
}

std::string other_line_role(const Finding& finding) {
  if (finding.kind == "race") return "The other access is at";
  return finding.kind == "use-after-free" ? "Freed at" : "See also";
}

std::vector<Finding> problems_of(const TaskResult& result) {
  if (result.status == Status::kCompileError) {
    return compile_errors(result.explanation, result.sources);
  }
  std::vector<Finding> problems;
  for (const Finding& finding : result.findings) {
    // One race may be seen from both of its lines.
    const auto mirrors = [&](const Finding& earlier) {
      return earlier.kind == finding.kind &&
             finding.other == SourceLine{earlier.file, earlier.line} &&
             earlier.other == SourceLine{finding.file, finding.line};
    };
    if (std::none_of(problems.begin(), problems.end(), mirrors)) problems.push_back(finding);
  }
  if (result.explained_at.line > 0) {
    problems.insert(problems.begin(),
                    {Topic::named(status_name(result.status)).value(), result.explained_at.file,
                     result.explained_at.line, result.explanation});
  }
  return problems;
}

std::optional<SourceFile> find_source(const std::vector<SourceFile>& sources,
                                      const std::string& path) {
  for (const SourceFile& source : sources) {
    if (fs::path(source.path).lexically_normal() == fs::path(path).lexically_normal()) {
      return source;
    }
  }
  return std::nullopt;
}

std::optional<SourceFile> load_source(const std::string& path) {
  try {
    if (fs::is_regular_file(path)) return SourceFile{.path = path, .text = read_file(path)};
  } catch (const std::system_error&) {
    // A report is worth having without its quotations.
  }
  return std::nullopt;
}

}  // namespace warplab
