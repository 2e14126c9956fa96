#include "classroom/run/returning.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "reports/terminal.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// Empty when there is none.
std::string fault_in(const Marks& marks, const std::string& shown_total, bool extra_credit) {
  std::vector<Mark> cells = marks.parts;
  cells.push_back({"total", marks.maximum(), marks.total});
  for (const Mark& cell : cells) {
    const std::string start = cell.heading + " is " + points_text(cell.points);
    if (cell.points && *cell.points < 0) return start + ", which is below 0.";
    if (cell.points > cell.maximum && !extra_credit) {
      return fmt::format(
          "{}, which is above the maximum of {:g}. To allow that, add --extra-credit.", start,
          cell.maximum);
    }
  }
  if (!marks.contradiction.empty()) {
    return marks.contradiction + ". Correct a column, or empty the total.";
  }
  const std::optional<double> shown = Sheet::number(shown_total);
  if (!shown || points_text(shown) == points_text(marks.total)) return {};
  return fmt::format(
      "the total is {}, but its columns {}. To add up again, run warplab grade with only --out.",
      shown_total, marks.total ? "add up to " + points_text(marks.total) : "have a blank");
}

std::string comment_on(const Marks& marks, const std::string& lab) {
  constexpr std::size_t kLongestReason = 300;
  std::vector<std::string> parts;
  for (const Mark& part : marks.parts) {
    if (!part.points || (!lab.empty() && part.heading != lab)) continue;
    parts.push_back(fmt::format("{} {:g}/{:g}", part.heading, *part.points, part.maximum));
  }
  if (marks.penalty > 0) parts.push_back(fmt::format("late -{}%", points_text(marks.penalty)));
  const std::string& reason = marks.row.cells.at("reason");
  return std::string(trim(join(parts, ", ") + ". " + shortened(reason, kLongestReason)));
}

}  // namespace

GradesToEnter grades_to_enter(const Assessment& assessment, const std::string& lab,
                              bool extra_credit) {
  if (!assessment.sheet) throw std::runtime_error("there is no grades.csv. Run warplab grade.");
  const Sheet& sheet = *assessment.sheet;
  GradesToEnter chosen;
  for (const Marks& marks : assessment.marks) {
    const auto line = assessment.in_sheet.find(marks.row.student);
    if (line == assessment.in_sheet.end()) continue;
    const SheetRow& row = *line->second;
    const std::string fault = fault_in(marks, cells_of(sheet, row)["total"], extra_credit);
    if (!fault.empty()) sheet.refuse(row, marks.identity.name + ": " + fault);
    Mark mark{.maximum = marks.maximum(), .points = marks.total};
    if (!lab.empty()) {
      mark = *std::ranges::find(marks.parts, lab, &Mark::heading);
      mark.points = mark.points && marks.penalty ? std::optional(marks.after_penalty(*mark.points))
                                                 : std::nullopt;
    }
    chosen.grades.push_back({marks.identity, mark.points, comment_on(marks, lab)});
    chosen.marks.push_back(&marks);
    chosen.maximum = mark.maximum;
  }
  if (chosen.grades.empty()) sheet.refuse(sheet.header(), "no student follows the header");
  return chosen;
}

std::string feedback_name(const Identity& student, const Identity& row) {
  const bool from_there = student.lms == row.lms;
  if (from_there && student.feedback_name.find("_" + student.id + "_") != std::string::npos) {
    return student.feedback_name;
  }
  // Canvas needs an upload's number. Where there may be groups, Moodle takes any id for a group's.
  if (row.lms != "moodle" || (!from_there && !row.team.empty())) return {};
  const Identity& owner = from_there ? student : row;
  std::string name = owner.plain_name();
  std::ranges::replace_if(name, [](char c) { return c == '_' || c == '/' || c == '\\'; }, ' ');
  return fmt::format("{}_{}_assignsubmission_file_/feedback.html", name, owner.id);
}

}  // namespace warplab
