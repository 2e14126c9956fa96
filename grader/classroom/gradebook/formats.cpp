#include "classroom/gradebook/formats.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace warplab {
namespace {

std::string trailing_digits(std::string_view text) {
  return std::string(text.substr(text.find_last_not_of("0123456789") + 1));
}

// "Lab 5" for "Lab 5 (1234)"; nothing for a column that is no assignment.
std::optional<std::string> canvas_assignment(std::string_view heading) {
  if (!heading.ends_with(')')) return std::nullopt;
  heading.remove_suffix(1);
  const std::size_t digits = trailing_digits(heading).size();
  heading.remove_suffix(digits);
  if (digits == 0 || !heading.ends_with('(')) return std::nullopt;
  return std::string(trim(heading.substr(0, heading.size() - 1)));
}

std::size_t canvas_grade_column(const Sheet& sheet, const std::string& wanted) {
  const SheetRow& header = sheet.header();
  std::vector<std::string> headings;
  std::vector<std::size_t> matching;
  for (std::size_t column = 0; column < header.cells.size(); ++column) {
    const std::optional<std::string> title = canvas_assignment(header[column]);
    if (!title) continue;
    headings.push_back('"' + header[column] + '"');
    if (wanted.empty() || lowercase(*title) == lowercase(wanted) ||
        header[column].ends_with("(" + wanted + ")")) {
      matching.push_back(column);
    }
  }
  if (matching.size() == 1) return matching[0];
  if (const auto exact = header.find(wanted); exact && !wanted.empty()) return *exact;
  sheet.refuse(header, headings.empty()
                           ? "there is no assignment. Create it in Canvas, then export again."
                           : "choose one assignment with --column: " + join(headings, ", "));
}

bool is_canvas_header(const SheetRow& row, const SheetRow&) { return row.find("ID").has_value(); }

Roster read_canvas(const Sheet& sheet, const std::string& column) {
  const SheetRow& header = sheet.header();
  const std::size_t id = header.find("ID").value_or(0);
  Roster roster{.grade_column = canvas_grade_column(sheet, column)};
  for (const SheetRow& row : sheet.rows()) {
    if (row[id].empty()) {  // "Points Possible", in any language, or the posting policy
      if (roster.members.empty() && Sheet::number(row[roster.grade_column])) {
        roster.maximum = row[roster.grade_column];
      }
      continue;
    }
    Roster::Member& member = roster.members.emplace_back(Roster::Member{&row, row[id]});
    // One column, or the last name and the first.
    for (std::size_t part = 0; part < id; ++part) member.name += " " + row[part];
    member.name =
        trim(header.find("Student") ? row[header.find("Student").value_or(0)] : member.name);
    const std::string present = lowercase(row[roster.grade_column]);
    if (present == "ex") member.closed = "is excused";
    if (present == "n/a") member.closed = "does not have this assignment (N/A), so Canvas skips it";
    for (const char* login : {"SIS User ID", "SIS Login ID"}) {
      if (const auto at = header.find(login)) member.logins.push_back(row[*at]);
    }
  }
  return roster;
}

// "Participant 123", in any language.
std::string moodle_participant(const std::string& cell) {
  const std::string digits = trailing_digits(cell);
  const bool one_number = cell.find_first_of("0123456789") == cell.size() - digits.size();
  return one_number && digits.size() < cell.size() ? digits : "";
}

bool is_moodle_header(const SheetRow& row, const SheetRow& next) {
  if (row.find("Identifier")) return true;
  const auto unnamed = [](const SheetRow::Cell& cell) { return cell.text.empty(); };
  return row.cells.size() >= 5 && row.cells.size() == next.cells.size() &&
         std::none_of(row.cells.begin(), row.cells.begin() + 5, unnamed) &&
         moodle_participant(row[0]).empty() && !moodle_participant(next[0]).empty();
}

// In any language, "Maximum Grade" is the last column with one number all the way down.
std::optional<std::size_t> moodle_maximum_column(const Sheet& sheet, const Roster& roster) {
  if (sheet.header().find("Identifier")) return sheet.header().find("Maximum Grade");
  for (std::size_t column = sheet.header().cells.size(); --column > 1;) {
    const auto differs = [&](const Roster::Member& member) {
      const std::string cell = (*member.row)[column];
      return !Sheet::number(cell) || cell != (*roster.members[0].row)[column];
    };
    if (std::none_of(roster.members.begin(), roster.members.end(), differs)) return column;
  }
  return std::nullopt;
}

Roster read_moodle(const Sheet& sheet, const std::string& column) {
  const SheetRow& header = sheet.header();
  const std::size_t id = header.find("Identifier").value_or(0);
  Roster roster;
  for (const SheetRow& row : sheet.rows()) {
    if (trailing_digits(row[id]).empty()) continue;
    // With blind marking there is no name, and a folder is called "Participant".
    const bool english = header.find("Identifier").has_value();
    const std::size_t name = header.find("Full name").value_or(english ? id : 1);
    Roster::Member member{&row, trailing_digits(row[id]), row[name]};
    member.logins.push_back(row[id].substr(0, row[id].size() - member.id.size()));
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      if (english ? header.find("Group") == column : column > name)
        member.groups.push_back(row[column]);
    }
    for (const SheetRow::Cell& cell : row.cells) {
      if (cell.text.find('@') != std::string::npos) member.logins.push_back(cell.text);
    }
    for (const char* login : {"Username", "ID number"}) {
      if (const auto at = header.find(login)) member.logins.push_back(row[*at]);
    }
    roster.members.push_back(member);
  }
  if (roster.members.empty()) sheet.refuse(header, "no participant follows the header");

  if (header.find("Scale")) {
    sheet.refuse(header,
                 "the assignment is graded on a scale, and Moodle skips such grades in an upload. "
                 "Give the assignment a maximum in points.");
  }
  const std::optional<std::size_t> maximum = moodle_maximum_column(sheet, roster);
  if (maximum) roster.maximum = (*roster.members[0].row)[*maximum];
  std::optional<std::size_t> grade = header.find(column.empty() ? "Grade" : column);
  if (!grade && maximum && column.empty() && !header.find("Identifier")) grade = *maximum - 1;
  if (!grade)
    sheet.refuse(header, "name the column for the grade with --column, as it is spelled here");
  roster.grade_column = *grade;

  // In any language, "Grade can be changed" follows the maximum, and comments come last.
  const std::size_t changeable =
      header.find("Grade can be changed").value_or(maximum.value_or(*grade) + 1);
  for (Roster::Member& member : roster.members) {
    for (const char* no : {"no", "nein", "non", "não", "nee", "nej", "nei", "nie", "ne", "ei",
                           "hayır", "Нет", "否", "いいえ", "아니오"}) {
      if (lowercase((*member.row)[changeable]) != no) continue;
      member.closed = "has a grade that is locked or overridden, so Moodle skips it";
    }
  }
  for (std::size_t at = *grade + 1; at < header.cells.size(); ++at) {
    const std::string heading = lowercase(header[at]);
    if (heading.find("omment") != std::string::npos || heading.starts_with("coment")) {
      roster.comment_column = at;
    }
  }
  return roster;
}

}  // namespace

const std::vector<GradebookFormat>& gradebook_formats() {
  static const std::vector<GradebookFormat> formats{
      {"canvas", "Canvas gradebook", "with an ID column. In Canvas, use Grades > Export.",
       is_canvas_header, read_canvas},
      {"moodle", "Moodle grading worksheet",
       "above rows that start like \"Participant 123\". In Moodle, use Download grading worksheet.",
       is_moodle_header, read_moodle},
  };
  return formats;
}

const GradebookFormat& gradebook_format(const std::string& lms) {
  return *std::ranges::find(gradebook_formats(), lms, &GradebookFormat::lms);
}

}  // namespace warplab
