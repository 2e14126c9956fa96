#include "classroom/run/publishing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/run/likeness.hpp"
#include "classroom/run/summary_page.hpp"
#include "reports/html.hpp"
#include "reports/page.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

std::vector<Standing> standings_of(const ClassRecord& record, const ResultsFolder& folder) {
  std::vector<Standing> standings(record.students.size());
  for_each_in_parallel(standings.size(), usable_cores(), [&](std::size_t index) {
    const Student& student = record.students[index];
    standings[index] = standing_of(student, folder.report_of(student, record));
  });
  point_out_likenesses(record, standings);
  return standings;
}

// Without a ledger, what grades.csv held before anyone typed into it has to be found again.
// Version 1 of the folder has a copy in its store.
Ledger ledger_of(const ResultsFolder& folder) {
  if (fs::exists(folder.ledger_file())) return load_ledger(folder.ledger_file());
  Ledger ledger;
  if (!folder.has_record() || !fs::exists(folder.grades_file())) return ledger;
  const ClassRecord record = folder.record();
  std::map<std::string, Cells> copied;
  if (const fs::path copy = folder.store() / "grades.csv"; fs::exists(copy)) {
    const Sheet sheet = open_grades(copy);
    for (const SheetRow& row : sheet.rows()) {
      Cells cells = cells_of(sheet, row);
      copied[cells["student"]] = cells;
    }
  }
  const std::vector<Standing> standings = standings_of(record, folder);
  for (Marks& marks : marks_of(record, standings, ledger)) {
    if (copied.contains(marks.identity.name)) marks.row.cells = copied[marks.identity.name];
    ledger.remember(marks.row);
  }
  return ledger;
}

// Empty when the grader's points are the whole story.
std::string decisions_html(const Marks& marks) {
  const Cells& cells = marks.row.cells;
  bool decided = marks.penalty != 0 || !cells.at("reason").empty();
  std::optional<double> graded_sum = 0;
  std::string rows;
  const auto add_row = [&](const std::string& what, const std::string& points,
                           const std::string& remark) {
    rows += fmt::format("<tr><td>{}<td class=number>{}<td class=dim>{}", escape_html(what), points,
                        escape_html(remark));
  };
  const auto out_of = [](std::optional<double> points, double maximum) {
    return points ? points_text(points) + " / " + points_text(maximum) : "no grade yet";
  };
  for (const Mark& part : marks.parts) {
    const bool changed = part.typed && part.points != part.graded;
    decided = decided || changed || maximum_in(part.heading);
    graded_sum =
        graded_sum && part.graded ? std::optional(*graded_sum + *part.graded) : std::nullopt;
    add_row(part.heading, out_of(part.points, part.maximum),
            !changed      ? ""
            : part.graded ? "corrected by your instructor, from " + points_text(part.graded)
                          : "given by your instructor");
  }
  if (marks.penalty > 0) {
    std::string remark = cells.at("late") == "late" ? "" : cells.at("late");
    if (!cells.at("submitted").empty()) remark += " (handed in " + cells.at("submitted") + ")";
    add_row("Late", "−" + points_text(marks.penalty) + "%", remark);
  }
  if (!decided && marks.total == graded_sum) return {};
  add_row("Your grade", out_of(marks.total, marks.maximum()), "");
  const std::string& reason = cells.at("reason");
  return "<table>" + rows + "</table>" +
         (reason.empty()
              ? ""
              : "<p class=\"note advice\">From your instructor: " + escape_html(reason) + "</p>") +
         "<h2>What the grader found</h2>";
}

}  // namespace

Assessment::Assessment(const ClassRecord& record, const ResultsFolder& folder)
    : standings(standings_of(record, folder)), ledger(ledger_of(folder)) {
  if (fs::exists(folder.grades_file())) {
    in_sheet = take_decisions(sheet.emplace(open_grades(folder.grades_file())), ledger);
  }
  marks = marks_of(record, standings, ledger);
}

void secure_decisions(const ResultsFolder& folder) {
  Ledger ledger = ledger_of(folder);
  if (!fs::exists(folder.ledger_file())) save_ledger(folder.ledger_file(), ledger);
  if (fs::exists(folder.grades_file())) take_decisions(open_grades(folder.grades_file()), ledger);
}

std::string feedback_page(const Report& report, const Marks& marks) {
  const Student& student = *marks.standing->student;
  std::string preface = decisions_html(marks);
  for (const auto* sentences : {&student.review, &student.notes}) {
    for (const std::string& sentence : *sentences) {
      preface += "<p class=\"note advice\">Your files: " + escape_html(sentence) + ".</p>";
    }
  }
  return report_page(report, "Feedback for " + marks.identity.name, preface);
}

void publish(const ClassRecord& record, const ResultsFolder& folder, Assessment& assessment) {
  // First, so that little time passes between reading grades.csv and replacing it.
  const std::string table = grades_table(record, assessment.marks, assessment.ledger);
  save_ledger(folder.ledger_file(), assessment.ledger);
  write_file(folder.grades_file(), table);
  fs::remove(folder.store() / "grades.csv");
  for_each_in_parallel(record.students.size(), usable_cores(), [&](std::size_t index) {
    const Student& student = record.students[index];
    const Report report = folder.report_of(student, record);
    write_if_changed(folder.root() / "results" / (student.file_stem + ".json"),
                     with_student(report_to_json(report), student));
    write_if_changed(folder.root() / "feedback" / (student.file_stem + ".html"),
                     feedback_page(report, assessment.marks[index]));
  });
  write_file(folder.summary_file(), summary_page(record, assessment.standings, assessment.marks));
}

}  // namespace warplab
