#include "reports/page.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "reports/charts.hpp"
#include "reports/html.hpp"
#include "reports/listing.hpp"
#include "reports/terminal.hpp"
#include "reports/time_pictures.hpp"
#include "reports/warp_picture.hpp"
#include "reports/wording.hpp"
#include "support/text.hpp"
#include "trace/fields.hpp"
#include "trace/limits.hpp"

namespace warplab {
namespace {

constexpr std::size_t kFailuresInFull = 3;
constexpr std::size_t kLongestKernelName = 120;
constexpr std::size_t kLongestMessage = 8000;

std::string verdict_html(const TaskResult& result) {
  const char* tone = result.full_marks()                                    ? "good"
                     : result.correct || result.status == Status::kUngraded ? "warn"
                     : result.status == Status::kNotStarted                 ? "dim"
                                                                            : "bad";
  return fmt::format(R"(<span class="{}">{}</span>)", tone, escape_html(verdict_text(result)));
}

std::string message_html(const std::string& message) {
  return "<pre>" + escape_html(shortened(message, kLongestMessage)) + "</pre>\n";
}

std::string folded_html(const std::string& summary, const std::string& html) {
  return fmt::format("<details><summary>{}</summary>{}</details>\n", escape_html(summary), html);
}

std::string failures_html(const std::vector<Failure>& failures) {
  std::string shown;
  std::string folded;
  for (std::size_t i = 0; i < failures.size(); ++i) {
    (i < kFailuresInFull ? shown : folded) += fmt::format(
        R"(<p><b>{}</b> <span class="dim">{}</span></p>{})", escape_html(failures[i].test),
        failures[i].topic.name(), message_html(failures[i].message));
  }
  if (shown.empty()) return "";
  if (!folded.empty()) {
    shown += folded_html(counted(failures.size() - kFailuresInFull, "more failure"), folded);
  }
  return "<h3>Failing cases</h3>\n" + shown;
}

std::string parts_html(const TaskResult& result) {
  std::string html;
  for (const PartResult& part : result.parts) {
    std::string cases;
    for (const auto& [names, outcome] : {std::pair{&part.failed, "failed"},
                                         {&part.not_run, "not run"},
                                         {&part.passed, "passed"}}) {
      for (const std::string& name : *names) cases += fmt::format("{}: {}\n", outcome, name);
    }
    html += folded_html(
        fmt::format("{}: {}/{} points, {}", part.name.empty() ? "correctness" : part.name,
                    part.points, part.max_points, part_text(part, result)),
        message_html(cases));
  }
  return html;
}

std::string task_html(const TaskResult& result) {
  std::string html = fmt::format(
      "<h2 id=\"{0}\">{1}/{0}: {2}</h2>\n<p><b>{3} points</b>, {4}</p>\n", escape_html(result.task),
      escape_html(result.lab), escape_html(result.title), score_text(result), verdict_html(result));
  for (const std::string& note : result.notes) html += "<p>" + escape_html(note) + "</p>\n";
  html += parts_html(result);
  if (!result.skipped.empty()) {
    html += folded_html(counted(result.skipped.size(), "case") + " not run",
                        message_html(join(result.skipped, "\n")));
  }
  if (result.status == Status::kNotStarted) {
    return html + fmt::format("<p>Start at {}:{}</p>\n", escape_html(result.explained_at.file),
                              result.explained_at.line);
  }
  const std::vector<Finding> problems = problems_of(result);
  if (problems.empty() && !result.explanation.empty()) {
    html += message_html(result.explanation);
  } else if (result.status == Status::kCompileError) {
    html += folded_html("The compiler's own output", message_html(result.explanation));
  }
  if (result.speed) html += speed_ladders_html(*result.speed);
  html += failures_html(result.failures);
  if (result.pointers) html += pointer_graph_html(*result.pointers);
  if (result.correct) html += warp_pictures_html(result.lines, result.sources);
  if (result.chart && result.speed) html += chart_html(*result.chart, result.speed->basis);
  return html + listing_html(result.sources, problems, result.advice, result.lines);
}

std::string kernels_html(const std::vector<KernelTotal>& totals) {
  if (totals.empty()) return "";
  std::string html = "<h3>Kernels</h3>\n<table><tr><th>Kernel";
  for (const char* heading : {"Launches", "Load requests", "Load sectors", "Store requests",
                              "Store sectors", "Bank conflicts"}) {
    html += fmt::format("<th class=\"number\">{}", heading);
  }
  for (const KernelTotal& total : totals) {
    const Counts& counts = total.counts;
    html += "\n<tr><td><code>" + escape_html(shortened(total.name, kLongestKernelName)) + "</code>";
    for (const std::uint64_t count :
         {total.launches, counts.global_load_requests, counts.global_load_sectors,
          counts.global_store_requests, counts.global_store_sectors,
          counts.shared_load_conflicts + counts.shared_store_conflicts}) {
      html += "<td class=\"number\">" + with_commas(count);
    }
  }
  return html + "</table>\n";
}

std::string times_html(const Estimate& estimate, const std::vector<KernelTotal>& totals) {
  if (estimate.card.empty() || totals.empty()) return "";
  std::string html = fmt::format("<h3>Times, as estimated for an {}</h3>\n{}",
                                 escape_html(estimate.card), timeline_html(estimate));
  for (const KernelTotal& total : totals) {
    html += fmt::format("<p><code>{}</code>: {} in {}</p>\n{}",
                        escape_html(shortened(total.name, kLongestKernelName)),
                        duration_text(total.estimated_seconds), counted(total.launches, "run"),
                        limits_html(total.shares));
  }
  return html;
}

}  // namespace

std::string report_page(const Report& report, std::string_view title,
                        std::string_view preface_html) {
  std::string html = fmt::format(
      "{}<p><b>{}</b> on {}. <span class=\"dim\">Seed {}, Warplab {}, CUDA {}.</span></p>\n",
      preface_html, total_text(report), escape_html(backend_text(report)), report.seed,
      escape_html(report.course_version), escape_html(report.toolkit));
  if (report.tasks.size() > 1) {
    html += "<table><tr><th>Lab<th>Task<th class=\"number\">Points<th>Result\n";
    for (const TaskResult& task : report.tasks) {
      html += fmt::format(
          "<tr><td>{0}<td><a href=\"#{1}\">{1}</a><td class=\"number\">{2}<td>{3}\n",
          escape_html(task.lab), escape_html(task.task), score_text(task), verdict_html(task));
    }
    html += "</table>\n";
  }
  for (const TaskResult& task : report.tasks) html += task_html(task);
  return html_page(title, html);
}

std::string trace_page(const Trace& trace, const fs::path& program) {
  std::vector<Finding> problems = trace.findings;
  for (const Unsupported& lack : trace.unsupported) {
    problems.push_back(
        {"unsupported", lack.file, lack.line, "the emulator cannot run " + lack.feature});
  }
  std::vector<LineCounts> lines;
  for (const auto& entry : totals_by_line(trace)) lines.push_back(entry.second);

  std::set<std::string> named;
  for (const Finding& problem : problems) named.insert(problem.file);
  for (const LineCounts& line : lines) named.insert(line.file);
  std::vector<SourceFile> sources;
  const fs::path main_file = fs::weakly_canonical(fs::absolute(program));
  bool has_main_file = false;
  for (const std::string& path : named) {
    const std::optional<SourceFile> source = load_source(path);
    if (!source) continue;
    const fs::path inside = fs::canonical(path).lexically_relative(main_file.parent_path());
    if (*inside.begin() != "..") sources.push_back(*source);
    has_main_file = has_main_file || inside == main_file.filename();
  }
  if (const auto source = load_source(program); source && !has_main_file) {
    sources.insert(sources.begin(), *source);
  }

  const std::string summary = fmt::format(
      "<p><b class=\"{}\">{}</b> in {} on the emulator.</p>\n", problems.empty() ? "good" : "bad",
      counted(problems.size(), "finding"), counted(trace.kernels.size(), "kernel run"));
  const std::vector<KernelTotal> totals = totals_by_kernel(trace);
  return html_page(program.filename().string(),
                   summary + kernels_html(totals) + times_html(trace.estimate, totals) +
                       listing_html(sources, problems, advise(trace), lines) +
                       warp_pictures_html(lines, sources));
}

}  // namespace warplab
