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

std::string name_of(const Marks& marks) {
  return marks.standing != nullptr ? feedback_link(*marks.standing)
                                   : escape_html(marks.identity.name);
}

std::string points_cell(std::optional<double> points) {
  return number_cell(points ? points_text(points) : "<span class=warn>no grade</span>");
}

std::string review_section(const ClassRecord& record, const std::vector<Marks>& marks) {
  std::string rows;
  const auto add_row = [&](const std::string& who, const std::vector<std::string>& reasons) {
    if (reasons.empty()) return;
    rows += "<tr><td>" + who + "<td>";
    for (const std::string& reason : reasons) rows += "<p>" + escape_html(reason) + "</p>";
  };
  for (const Marks& student : marks) add_row(name_of(student), student.review);
  add_row("<span class=dim>no student</span>", record.strays);
  return "<h2>Needs a human look</h2>" +
         (rows.empty() ? "<p class=good>Nobody.</p>" : "<table>" + rows + "</table>");
}

std::string distribution_section(const std::vector<Marks>& marks) {
  constexpr int kBins = 10;
  constexpr double kBinWidth = 56;
  constexpr double kFloor = 130;
  const int most = std::max(1, marks.empty() ? 0 : static_cast<int>(marks.front().maximum()));
  std::vector<double> totals;
  std::array<int, kBins> bins{};
  for (const Marks& student : marks) {
    if (!student.total) continue;
    totals.push_back(*student.total);
    ++bins.at(static_cast<int>(std::clamp(*student.total * kBins / most, 0.0, kBins - 1.0)));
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
      "<h2>Scores</h2><p>Lowest {:g}, median {:g}, highest {:g}, out of {}.</p><figure>{}</figure>",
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

std::string student_section(const std::vector<Marks>& marks) {
  if (marks.empty()) return {};
  std::string html = "<h2>Students</h2><table><tr><th>Student";
  for (const Mark& part : marks.front().parts)
    html += "<th class=number>" + escape_html(part.heading);
  html += "<th class=number>Total<th>Late<th>Notes";
  for (const Marks& student : marks) {
    html += "<tr><td>" + name_of(student);
    for (const Mark& part : student.parts) html += points_cell(part.points);
    html += points_cell(student.total);
    for (const char* heading : {"late", "notes"}) {
      html += "<td class=dim>" + escape_html(student.row.cells.at(heading));
    }
  }
  return html + "</table>";
}

std::string likeness_section(const Standings& standings) {
  std::string rows;
  for (const Standing& standing : standings) {
    if (standing.likenesses.empty()) continue;
    rows += "<tr><td>" + feedback_link(standing) + "<td>" +
            escape_html(join(standing.likenesses, "; "));
  }
  return rows.empty()
             ? ""
             : "<h2>The same code, but for names and comments</h2><p class=dim>This changes "
               "no points. Honest answers to a short task are often the same.</p><table>" +
                   rows + "</table>";
}

}  // namespace

std::string summary_page(const ClassRecord& record, const std::vector<Standing>& standings,
                         const std::vector<Marks>& marks) {
  const Conditions& conditions = record.conditions;
  std::string body = fmt::format("<p class=dim>{}. Speed is {}. Course {}, CUDA {}, seed {}.</p>",
                                 counted(standings.size(), "student"),
                                 escape_html(speed_basis_text(usual_basis(conditions), conditions)),
                                 escape_html(conditions.course_version),
                                 escape_html(conditions.toolkit), conditions.seed);
  body += join(
      {review_section(record, marks), distribution_section(marks), task_section(record, standings),
       leaderboard_section(record, standings), likeness_section(standings), student_section(marks)},
      "\n");
  return html_page("Class summary", body);
}

}  // namespace warplab
