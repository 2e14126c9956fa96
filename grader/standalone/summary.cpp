#include "standalone/summary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/json.hpp"
#include "reports/findings_text.hpp"
#include "reports/wording.hpp"
#include "support/text.hpp"
#include "trace/limits.hpp"

namespace warplab {
namespace {

constexpr std::size_t kMostAdvice = 5;
constexpr std::size_t kLongestKernelName = 32;

std::vector<KernelTotal> rows_of(const Trace& trace) {
  std::vector<KernelTotal> totals = totals_by_kernel(trace);
  for (KernelTotal& total : totals)
    total.name = printable(shortened(total.name, kLongestKernelName));
  return totals;
}

std::size_t width_of_names(const std::vector<KernelTotal>& totals) {
  std::size_t width = 6;
  for (const KernelTotal& total : totals) width = std::max(width, total.name.size());
  return width;
}

std::string times_table(const Trace& trace, const TextStyle& style) {
  const std::vector<KernelTotal> totals = rows_of(trace);
  if (totals.empty() || trace.estimate.card.empty()) return "";
  const auto row = [width = width_of_names(totals)](const auto&... cells) {
    return fmt::format("{1:<{0}} {2:>12}  {3}\n", width, cells...);
  };
  std::string text = fmt::format(
      "These times, and those from events and clock64, are estimates for an {}.\nTimers of the "
      "host measure this machine.\n",
      printable(trace.estimate.card));
  text += style.paint(Ink::kDim, row("kernel", "a launch", "limited by"));
  for (const KernelTotal& total : totals)
    text += row(total.name, duration_text(total.estimated_seconds / total.launches),
                limits_text(total.shares, 2));
  return text;
}

std::string counts_table(const Trace& trace, const TextStyle& style) {
  const std::vector<KernelTotal> totals = rows_of(trace);
  if (totals.empty()) return "";
  const std::size_t width = width_of_names(totals);
  const auto row = [&](const auto&... cells) {
    return fmt::format("{1:<{0}} {2:>8} {3:>11} {4:>11} {5:>11} {6:>11} {7:>10} {8:>10}\n", width,
                       cells...);
  };
  std::string text =
      style.paint(Ink::kDim, fmt::format("{:<{}} {:>23} {:>23} {:>21}\n", "", width + 9,
                                         "global loads", "global stores", "bank conflicts") +
                                 row("kernel", "launches", "requests", "sectors", "requests",
                                     "sectors", "loads", "stores"));
  for (const KernelTotal& total : totals) {
    const Counts& counts = total.counts;
    text += row(total.name, with_commas(total.launches), with_commas(counts.global_load_requests),
                with_commas(counts.global_load_sectors), with_commas(counts.global_store_requests),
                with_commas(counts.global_store_sectors), with_commas(counts.shared_load_conflicts),
                with_commas(counts.shared_store_conflicts));
  }
  const ApiCounts& api = trace.api;
  return text + fmt::format("{} of {} bytes; {} bytes copied to the device and {} back\n",
                            counted(api.allocations, "allocation"),
                            with_commas(api.allocated_bytes), with_commas(api.bytes_to_device),
                            with_commas(api.bytes_to_host));
}

}  // namespace

std::vector<Finding> take_leaks(Trace& trace) {
  const auto taken = std::ranges::stable_partition(
      trace.findings, [](const Finding& finding) { return finding.kind != "leak"; });
  std::vector<Finding> leaks(taken.begin(), taken.end());
  trace.findings.erase(taken.begin(), taken.end());
  return leaks;
}

std::string leak_note(const std::vector<Finding>& leaks, const TextStyle& style) {
  if (leaks.empty()) return "";
  return fmt::format("{}: note: memory allocated here{} is freed only when the program ends\n",
                     place_text({leaks[0].file, leaks[0].line}, style),
                     leaks.size() > 1 ? " and at " + counted(leaks.size() - 1, "other line") : "");
}

std::string trace_summary(const Trace& trace, const TextStyle& style) {
  std::string text;
  // The counts of a program that was cut short would mislead.
  if (trace.unsupported.empty()) text = counts_table(trace, style) + times_table(trace, style);
  if (trace.unsupported.empty() && trace.findings.empty()) {
    std::vector<Advice> advice = advise(trace);
    advice.resize(std::min(advice.size(), kMostAdvice));
    for (const Advice& piece : advice) text += advice_text(piece, style);
  }
  for (const Finding& finding : trace.findings) text += finding_text(finding, style);
  for (const Unsupported& feature : trace.unsupported) text += unsupported_text(feature, style);
  return text;
}

std::string run_json(const ProgramRun& run, const std::vector<Finding>& leaks,
                     const Backend& backend, bool is_built) {
  nlohmann::json result{{"schema_version", 1},
                        {"backend", backend.name()},
                        {"built", is_built},
                        {"exit_code", run.exit_code},
                        {"signal", run.signal},
                        {"findings", run.trace.findings},
                        {"leaks", leaks},
                        {"interrupted", run.was_interrupted},
                        {"unsupported", run.trace.unsupported},
                        {"api", run.trace.api},
                        {"estimate", run.trace.estimate},
                        {"advice", nlohmann::json::array()},
                        {"lines", nlohmann::json::array()}};
  for (const Advice& piece : advise(run.trace)) {
    result["advice"].push_back({{"topic", piece.topic},
                                {"file", piece.file},
                                {"line", piece.line},
                                {"message", piece.message}});
  }
  for (const auto& [place, total] : totals_by_line(run.trace)) {
    nlohmann::json line = total.counts;
    line.update(place);
    result["lines"].push_back(std::move(line));
  }
  // A launch a line, written as it is made: there may be 100,000 of them.
  std::string text = json_text(result, 1);
  text.replace(text.size() - 2, 2, ",\n \"kernels\": [");
  for (const KernelRun& kernel : run.trace.kernels) {
    const nlohmann::json launch{{"name", kernel.name},
                                {"grid", kernel.grid},
                                {"block", kernel.block},
                                {"file", kernel.launched_at.file},
                                {"line", kernel.launched_at.line},
                                {"seconds", kernel.seconds},
                                {"estimated_seconds", kernel.estimated_seconds},
                                {"limited_by", limited_by(kernel.shares)}};
    text += &kernel == run.trace.kernels.data() ? "\n  " : ",\n  ";
    text += json_text(launch);
    text.pop_back();
    for_each_field<Counts>([&](const char* name, auto member) {
      text += fmt::format(",\"{}\":{}", name, kernel.counts.*member);
    });
    text += '}';
  }
  return text + "\n ]\n}\n";
}

}  // namespace warplab
