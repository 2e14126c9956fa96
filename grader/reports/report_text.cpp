#include "reports/report_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "reports/findings_text.hpp"
#include "reports/wording.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr std::size_t kProblemsShown = 2;
constexpr std::size_t kAdviceShown = 2;
constexpr std::size_t kLimitsShown = 3;
constexpr std::size_t kNamesShown = 3;
constexpr std::size_t kMessageLines = 9;
constexpr std::size_t kLongestLine = 300;

std::string indented(std::string_view message) {
  const std::vector<std::string_view> lines = split_lines(message);
  std::string text;
  for (std::size_t i = 0; i < std::min(lines.size(), kMessageLines); ++i) {
    text += "  " + shortened(printable(lines[i]), kLongestLine) + "\n";
  }
  if (lines.size() > kMessageLines) {
    text += fmt::format("  ... and {}\n", counted(lines.size() - kMessageLines, "more line"));
  }
  return text;
}

std::string some_of(std::vector<std::string> names) {
  const std::size_t hidden = names.size() - std::min(names.size(), kNamesShown);
  names.resize(names.size() - hidden);
  return printable(join(names, ", ")) + (hidden > 0 ? fmt::format(" and {} more", hidden) : "");
}

std::string problems_text(const std::vector<Finding>& problems, const TextStyle& style) {
  std::string text;
  for (std::size_t i = 0; i < std::min(problems.size(), kProblemsShown); ++i) {
    text += finding_text(problems[i], style);
  }
  if (problems.size() > kProblemsShown) {
    text +=
        style.paint(Ink::kDim, fmt::format("... and {} more", problems.size() - kProblemsShown));
    text += "\n";
  }
  return text;
}

std::string failures_text(const TaskResult& result, const TextStyle& style) {
  if (result.failures.empty()) return "";
  // A failure that only repeats a finding shown above is only named.
  const auto says_more = [&](const Failure& failure) {
    return std::none_of(result.findings.begin(), result.findings.end(),
                        [&](const Finding& finding) {
                          return failure.message.find(finding.message) != std::string::npos;
                        });
  };
  const auto shown = std::find_if(result.failures.begin(), result.failures.end(), says_more);
  std::string text;
  std::set<std::string> named;
  if (shown != result.failures.end()) {
    text = style.paint(Ink::kBold, "Case " + printable(shown->test) + ":") + "\n" +
           indented(shown->message);
    named.insert(shown->test);
  }
  std::vector<std::string> others;
  for (const Failure& failure : result.failures) {
    if (named.insert(failure.test).second) others.push_back(failure.test);
  }
  if (others.empty()) return text;
  return text + (text.empty() ? "Failing: " : "Also failing: ") + some_of(others) + "\n";
}

std::string parts_text(const TaskResult& result, const TextStyle& style) {
  if (result.correct || result.parts.size() < 2) return "";
  std::string text;
  for (const PartResult& part : result.parts) {
    const bool earned = part.points == part.max_points;
    text += fmt::format("  {} {:<18} {:>2}/{:<2}  {}\n",
                        style.paint(earned ? Ink::kGreen : Ink::kRed, earned ? "✓" : "✗"),
                        printable(part.name), part.points, part.max_points,
                        printable(part_text(part, result)));
  }
  return style.paint(Ink::kBold, "Points for correctness:") + "\n" + text;
}

std::string speed_text(const Speed& speed, const TextStyle& style) {
  std::string text;
  for (const Timing& timing : speed.workloads) {
    text += printable(timing_text(timing, speed)) + "\n";
    if (const Estimate& estimate = timing.estimate; !estimate.shares.empty()) {
      text += fmt::format("  Limited by {}, as estimated for an {}\n",
                          limits_text(estimate.shares, kLimitsShown), printable(estimate.card));
    }
    for (const TierResult& tier : speed.tiers) {
      if (tier.reached || !is_tier_of(tier, timing, speed)) continue;
      text += fmt::format("  {} {}, which is {} or less, for {}\n",
                          style.paint(Ink::kBold, "Next tier:"), printable(tier.rule),
                          duration_text(tier.seconds, timing, speed),
                          counted(tier.points, "more point"));
      break;
    }
  }
  return text;
}

std::string notes_text(const TaskResult& result, const std::string& prefix) {
  std::string text;
  for (const std::string& note : result.notes) text += prefix + printable(note) + "\n";
  return text;
}

std::string task_row(const TaskResult& result, const TextStyle& style) {
  const std::string skipped = !result.correct || result.skipped.empty()
                                  ? ""
                                  : ", " + counted(result.skipped.size(), "case") + " skipped";
  return fmt::format("{} {:<18} {:<14} {:>6}  {}{}\n", status_mark(result, style), result.lab,
                     result.task, score_text(result), verdict_text(result), skipped);
}

}  // namespace

std::string status_mark(const TaskResult& result, const TextStyle& style) {
  if (result.full_marks()) return style.paint(Ink::kGreen, "✓");
  if (result.correct) return style.paint(Ink::kYellow, "~");
  if (result.status == Status::kUngraded) return style.paint(Ink::kYellow, "?");
  if (result.status == Status::kNotStarted) return style.paint(Ink::kDim, "·");
  return style.paint(Ink::kRed, "✗");
}

std::string task_text(const TaskResult& result, const TextStyle& base_style) {
  TextStyle style = base_style;
  style.sources = &result.sources;
  std::string text = fmt::format("{} {}  {}  {}\n", status_mark(result, style),
                                 style.paint(Ink::kBold, result.lab + "/" + result.task),
                                 score_text(result), verdict_text(result));
  if (result.status == Status::kNotStarted && result.explained_at.line > 0) {
    return text + fmt::format("Start at {}\n", place_text(result.explained_at, style)) +
           indented(result.explanation);
  }
  const std::vector<Finding> problems = problems_of(result);
  text += problems.empty() ? indented(result.explanation) : problems_text(problems, style);
  text += failures_text(result, style) + parts_text(result, style);
  if (result.speed) text += speed_text(*result.speed, style);
  if (result.correct && !result.full_marks()) {
    for (std::size_t i = 0; i < std::min(result.advice.size(), kAdviceShown); ++i) {
      text += advice_text(result.advice[i], style);
    }
  }
  if (result.correct && !result.skipped.empty())
    text += "Skipped: " + some_of(result.skipped) + "\n";
  return text + notes_text(result, "Note: ");
}

std::string early_text(const TaskResult& so_far, const TextStyle& base_style) {
  if (so_far.failures.empty()) {
    return fmt::format("{}: the small cases pass. Now the large ones.\n", so_far.task);
  }
  TextStyle style = base_style;
  style.sources = &so_far.sources;
  return fmt::format("{}: a small case fails. The large ones still run, for their own points.\n",
                     so_far.task) +
         problems_text(problems_of(so_far), style) + failures_text(so_far, style);
}

const TaskResult* first_to_fix(const Report& report) {
  const auto urgency = [](const TaskResult& task) {
    if (task.status == Status::kUngraded) return 3;
    if (task.full_marks()) return 0;
    const bool is_begun = task.status != Status::kNotStarted && task.status != Status::kMissing;
    return is_begun && !task.correct ? 2 : 1;
  };
  const TaskResult* first = nullptr;
  for (const TaskResult& task : report.tasks) {
    if (urgency(task) > (first == nullptr ? 0 : urgency(*first))) first = &task;
  }
  return first;
}

std::string report_text(const Report& report, const TextStyle& style) {
  const bool is_single = report.tasks.size() == 1;
  const TaskResult* detailed = is_single ? report.tasks.data() : first_to_fix(report);
  std::string text = detailed == nullptr ? "" : task_text(*detailed, style) + "\n";
  if (!is_single) {
    for (const TaskResult& task : report.tasks) text += task_row(task, style);
    for (const TaskResult& task : report.tasks) {
      if (&task != detailed) text += notes_text(task, "Note on " + task.task + ": ");
    }
  }
  return text + fmt::format("{} on {}, with --seed {}\n",
                            style.paint(Ink::kBold, total_text(report)), backend_text(report),
                            report.seed);
}

}  // namespace warplab
