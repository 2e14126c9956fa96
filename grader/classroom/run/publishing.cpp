#include "classroom/run/publishing.hpp"

#include <fmt/core.h>

#include "classroom/gradebook/sheet.hpp"
#include "classroom/run/summary_page.hpp"
#include "reports/html.hpp"
#include "reports/page.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

std::string points_or_blank(std::optional<int> points) {
  return points ? std::to_string(*points) : "";
}

std::string bases_of(const Standing& standing, const Conditions& conditions) {
  std::set<std::string> bases{speed_basis_text(usual_basis(conditions), conditions)};
  for (const TaskStanding& task : standing.tasks) {
    if (!task.basis.empty()) bases.insert(speed_basis_text(task.basis, conditions));
  }
  return join({bases.begin(), bases.end()}, " and ");
}

std::string grades_table(const ClassRecord& record, const std::vector<Standing>& standings) {
  const std::vector<std::string> labs = lab_names(record);
  std::vector<std::string> cells{"student"};
  cells.insert(cells.end(), labs.begin(), labs.end());
  cells.insert(cells.end(),
               {"total", "max_points", "speed", "lms", "id", "late", "review", "notes"});
  std::string table = csv_row(cells);
  for (const Standing& standing : standings) {
    const Identity& who = standing.student->identity;
    cells = {who.name};
    for (const std::string& lab : labs)
      cells.push_back(points_or_blank(standing.points(record, lab)));
    cells.insert(cells.end(),
                 {points_or_blank(standing.points(record)), std::to_string(max_points_of(record)),
                  bases_of(standing, record.conditions), who.lms, who.id, who.late ? "late" : "",
                  join(standing.review, "; "), join(standing.student->notes, "; ")});
    table += csv_row(cells);
  }
  return as_recorded(table);
}

// An instructor's corrections must outlive a regrade.
fs::path write_grades(const std::string& table, const ResultsFolder& folder) {
  const fs::path as_written = folder.store() / "grades.csv";
  fs::path aside;
  if (fs::exists(folder.grades_file())) {
    const std::string present = read_file(folder.grades_file());
    if (present != table && (!fs::exists(as_written) || present != read_file(as_written))) {
      for (int copy = 1; aside.empty() || fs::exists(aside); ++copy) {
        aside = folder.root() / fmt::format("grades-edited-{}.csv", copy);
      }
      write_file(aside, present);
    }
  }
  write_file(folder.grades_file(), table);
  write_file(as_written, table);
  return aside;
}

std::string intake_preface(const Student& student) {
  std::string html;
  for (const auto* sentences : {&student.review, &student.notes}) {
    for (const std::string& sentence : *sentences) {
      html += "<p class=\"note advice\">Your files: " + escape_html(sentence) + ".</p>";
    }
  }
  return html;
}

}  // namespace

Published publish(const ClassRecord& record, const ResultsFolder& folder) {
  Published published{std::vector<Standing>(record.students.size())};
  for_each_in_parallel(record.students.size(), usable_cores(), [&](std::size_t index) {
    const Student& student = record.students[index];
    const Report report = folder.report_of(student, record);
    write_if_changed(folder.root() / "results" / (student.file_stem + ".json"),
                     with_student(report_to_json(report), student));
    write_if_changed(
        folder.root() / "feedback" / (student.file_stem + ".html"),
        report_page(report, "Feedback for " + student.identity.name, intake_preface(student)));
    published.standings[index] = standing_of(student, report);
  });
  write_file(folder.summary_file(), summary_page(record, published.standings));
  published.edited_grades = write_grades(grades_table(record, published.standings), folder);
  return published;
}

}  // namespace warplab
