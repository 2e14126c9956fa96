#include "grading/attribution.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "support/files.hpp"
#include "trace/fields.hpp"

namespace warplab {
namespace {

// "05_reduction/fast_sum.cu" for the path at which the compiler saw that file.
std::string name_in_lab(const std::string& path, const TaskResult& result) {
  const std::string normal = fs::path(path).lexically_normal();
  for (const SourceFile& source : result.sources) {
    if (normal == source.path || normal.ends_with("/" + source.path)) return source.path;
  }
  const std::size_t given = normal.rfind("/" + result.lab + "/");
  return given == std::string::npos ? normal : normal.substr(given + 1);
}

bool is_source(const std::string& name, const TaskResult& result) {
  return std::any_of(result.sources.begin(), result.sources.end(),
                     [&](const SourceFile& source) { return source.path == name; });
}

void record_counts(Trace trace, TaskResult& result) {
  for (KernelRun& kernel : trace.kernels) {
    for (LineCounts& line : kernel.lines) {
      line.file = name_in_lab(line.file, result);
      const auto same = std::find_if(
          result.lines.begin(), result.lines.end(),
          [&](const auto& known) { return known.file == line.file && known.line == line.line; });
      if (same != result.lines.end()) {
        accumulate(same->counts, line.counts);
      } else if (is_source(line.file, result)) {
        result.lines.push_back(line);
      }
    }
  }
}

}  // namespace

SourceLine place_of(const Unsupported& lack, const TaskResult& result) {
  if (lack.line > 0) return {name_in_lab(lack.file, result), lack.line};
  for (const SourceFile& source : result.sources) {
    const std::size_t at = source.text.find(lack.feature);
    if (at == std::string::npos) continue;
    return {source.path, static_cast<int>(std::count(&source.text[0], &source.text[at], '\n')) + 1};
  }
  return {};
}

void explain_speed(const std::vector<Timing>& estimated, Speed& speed, TaskResult& result) {
  std::multimap<std::ptrdiff_t, Advice> by_rank;  // so that each workload's best comes early
  for (Timing& timing : speed.workloads) {
    const auto same = std::ranges::find(estimated, timing.name, &Timing::name);
    if (timing.estimate.card.empty() && same != estimated.end()) {
      timing.estimate = same->estimate;
      timing.advice = same->advice;
    }
    for (TimeShare& share : timing.estimate.shares) share.file = name_in_lab(share.file, result);
    const auto is_missed = [&](const TierResult& tier) {
      return tier.workload == timing.name && !tier.reached;
    };
    std::vector<Advice> advice = std::exchange(timing.advice, {});
    if (std::ranges::none_of(speed.tiers, is_missed)) continue;
    for (const auto [rank, piece] : std::views::enumerate(advice)) {
      piece.file = name_in_lab(piece.file, result);
      by_rank.emplace(rank, std::move(piece));
    }
  }
  for (const Advice& piece : by_rank | std::views::values) {
    if (!std::ranges::contains(result.advice, piece.topic, &Advice::topic))
      result.advice.push_back(piece);
  }
}

void record_verdict(const Verdict& verdict, TaskResult& result) {
  result.cases_passed = verdict.count(CaseOutcome::kPassed);
  result.cases_failed = verdict.count(CaseOutcome::kFailed);
  result.skipped.clear();
  for (const CaseResult& one : verdict.cases) {
    if (!one.reason.empty()) result.skipped.push_back(one.name + ": " + one.reason);
  }
  result.failures = verdict.failures;
  result.findings = verdict.findings;
  for (Finding& finding : result.findings) {
    finding.file = name_in_lab(finding.file, result);
    finding.other.file = name_in_lab(finding.other.file, result);
  }
  if (!verdict.typical_call.kernels.empty()) record_counts(verdict.typical_call, result);
  result.chart = verdict.chart;
  result.pointers = verdict.pointers;
  result.notes.insert(result.notes.end(), verdict.notes.begin(), verdict.notes.end());
  if (!verdict.review.empty()) result.review = verdict.review;
}

}  // namespace warplab
