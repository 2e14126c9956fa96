#include "classroom/run/summary_page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "reports/html.hpp"
#include "reports/wording.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using Standings = std::vector<Standing>;

constexpr std::size_t kLeaders = 10;
constexpr std::size_t kMistakesShown = 4;

std::string feedback_link(const Standing& standing) {
  return fmt::format(R"(<a href="feedback/{}.html">{}</a>)",
                     escape_html(standing.student->file_stem),
                     escape_html(standing.student->identity.name));
}

std::string number_cell(const std::string& text) { return "<td class=number>" + text + "</td>"; }

std::string points_cell(std::optional<int> points) {
  return number_cell(points ? std::to_string(*points) : "<span class=warn>no grade</span>");
}

std::string review_section(const ClassRecord& record, const Standings& standings) {
  std::string rows;
  const auto add_row = [&](const std::string& who, const std::vector<std::string>& reasons) {
    if (reasons.empty()) return;
    rows += "<tr><td>" + who + "<td>";
    for (const std::string& reason : reasons) rows += "<p>" + escape_html(reason) + "</p>";
  };
  for (const Standing& standing : standings) add_row(feedback_link(standing), standing.review);
  add_row("<span class=dim>no student</span>", record.strays);
  return "<h2>Needs a human look</h2>" +
         (rows.empty() ? "<p class=good>Nobody.</p>" : "<table>" + rows + "</table>");
}

std::string distribution_section(const ClassRecord& record, const Standings& standings) {
  constexpr int kBins = 10;
  constexpr double kBinWidth = 56;
  constexpr double kFloor = 130;
  const int most = std::max(1, max_points_of(record));
  std::vector<int> totals;
  std::array<int, kBins> bins{};
  for (const Standing& standing : standings) {
    if (const std::optional<int> total = standing.points(record)) {
      totals.push_back(*total);
      ++bins.at(std::min(kBins - 1, *total * kBins / most));
    }
  }
  if (totals.empty()) return {};
  std::sort(totals.begin(), totals.end());
  const double tallest = *std::max_element(bins.begin(), bins.end());
  std::string shapes = svg_line("grid", 0, kFloor, kBins * kBinWidth, kFloor);
  for (int bin = 0; bin < kBins; ++bin) {
    const double height = (kFloor - 20) * bins.at(bin) / tallest;
    const double middle = (bin + 0.5) * kBinWidth;
    const int last = bin == kBins - 1 ? most : ((bin + 1) * most - 1) / kBins;
    shapes += svg_box("used", bin * kBinWidth + 3, kFloor - height, kBinWidth - 6, height);
    if (height > 0) {
      shapes += svg_text("middle", middle, kFloor - height - 4, std::to_string(bins.at(bin)));
    }
    shapes += svg_text("middle dim", middle, kFloor + 14,
                       fmt::format("{}–{}", (bin * most + kBins - 1) / kBins, last));
  }
  const double median = (totals[totals.size() / 2] + totals[(totals.size() - 1) / 2]) / 2.0;
  return fmt::format(
      "<h2>Scores</h2><p>Lowest {}, median {:g}, highest {}, out of {}.</p><figure>{}</figure>",
      totals.front(), median, totals.back(), most,
      svg_picture(kBins * kBinWidth, kFloor + 20, "Students by total points", shapes));
}

std::string task_section(const ClassRecord& record, const Standings& standings) {
  std::string html =
      "<h2>Tasks</h2><table><tr><th>Lab<th>Task<th class=number>Correct<th class=number>Mean points"
      "<th>Commonest findings, by students";
  for (std::size_t i = 0; i < record.tasks.size(); ++i) {
    int graded = 0;
    int correct = 0;
    double points = 0;
    std::map<std::string, int> counts;
    for (const Standing& standing : standings) {
      const TaskStanding& task = standing.tasks[i];
      if (task.status == Status::kUngraded) continue;
      ++graded;
      correct += task.status == Status::kPassed ? 1 : 0;
      points += task.points;
      for (const std::string& mistake : task.mistakes) ++counts[mistake];
    }
    std::multimap<int, std::string, std::greater<>> ranked;
    for (const auto& [mistake, count] : counts) ranked.emplace(count, mistake);
    std::vector<std::string> commonest;
    for (const auto& [count, mistake] : ranked) {
      if (commonest.size() < kMistakesShown)
        commonest.push_back(fmt::format("{} {}", mistake, count));
    }
    const GradedTask& task = record.tasks[i];
    html += "<tr><td>" + escape_html(task.lab) + "<td>" + escape_html(task.name) +
            number_cell(fmt::format("{} of {}", correct, graded)) +
            number_cell(fmt::format("{:.1f} / {}", points / std::max(graded, 1), task.max_points)) +
            "<td>" + escape_html(join(commonest, ", "));
  }
  return html + "</table>";
}

// Measured and estimated speeds are never ranked against each other.
std::string leaderboard_section(const ClassRecord& record, const Standings& standings) {
  std::string html;
  for (std::size_t i = 0; i < record.tasks.size(); ++i) {
    std::map<std::string, std::multimap<double, const Standing*, std::greater<>>> boards;
    for (const Standing& standing : standings) {
      const TaskStanding& task = standing.tasks[i];
      if (!task.basis.empty()) boards[task.basis].emplace(task.speedup, &standing);
    }
    for (const auto& [basis, board] : boards) {
      html += fmt::format("<div><h3>{} <span class=dim>{}</span></h3><table>",
                          escape_html(record.tasks[i].name),
                          escape_html(speed_basis_text(basis, record.conditions)));
      std::size_t place = 0;
      for (const auto& [speedup, standing] : board) {
        if (++place > kLeaders) break;
        html += "<tr>" + number_cell(std::to_string(place)) + "<td>" + feedback_link(*standing) +
                number_cell(speedup_text(speedup));
      }
      html += "</table></div>";
    }
  }
  return html.empty() ? ""
                      : "<h2>Fastest, against the baseline</h2><div class=pair>" + html + "</div>";
}

std::string student_section(const ClassRecord& record, const Standings& standings) {
  const std::vector<std::string> labs = lab_names(record);
  std::string html = "<h2>Students</h2><table><tr><th>Student";
  for (const std::string& lab : labs) html += "<th class=number>" + escape_html(lab);
  html += "<th class=number>Total<th>Notes";
  for (const Standing& standing : standings) {
    html += "<tr><td>" + feedback_link(standing);
    for (const std::string& lab : labs) html += points_cell(standing.points(record, lab));
    html += points_cell(standing.points(record)) + "<td class=dim>" +
            (standing.student->identity.late ? "late " : "") +
            escape_html(join(standing.student->notes, "; "));
  }
  return html + "</table>";
}

}  // namespace

std::string summary_page(const ClassRecord& record, const std::vector<Standing>& standings) {
  const Conditions& conditions = record.conditions;
  std::string body = fmt::format("<p class=dim>{}. Speed is {}. Course {}, CUDA {}, seed {}.</p>",
                                 counted(standings.size(), "student"),
                                 escape_html(speed_basis_text(usual_basis(conditions), conditions)),
                                 escape_html(conditions.course_version),
                                 escape_html(conditions.toolkit), conditions.seed);
  for (const auto section :
       {review_section, distribution_section, task_section, leaderboard_section, student_section}) {
    body += section(record, standings) + "\n";
  }
  return html_page("Class summary", body);
}

}  // namespace warplab
