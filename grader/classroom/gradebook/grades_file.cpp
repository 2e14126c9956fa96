#include "classroom/gradebook/grades_file.hpp"

#include <fmt/core.h>

#include <cmath>

#include "classroom/gradebook/sheet.hpp"

namespace warplab {
namespace {

std::string cell_under(const Sheet& sheet, const SheetRow& row, const std::string& heading) {
  const std::optional<std::size_t> column = sheet.header().find(heading);
  if (!column) sheet.refuse(sheet.header(), "there is no column " + heading);
  return row[*column];
}

std::optional<double> points_under(const Sheet& sheet, const SheetRow& row,
                                   const std::string& heading) {
  const std::string cell = cell_under(sheet, row, heading);
  const std::optional<double> points = Sheet::number(cell);
  if (!points && !cell.empty()) {
    sheet.refuse(row, fmt::format("{} is \"{}\", which is no number", heading, cell));
  }
  return points;
}

std::optional<double> total_of(const Sheet& sheet, const SheetRow& row,
                               const std::vector<std::string>& labs) {
  const std::optional<double> total = points_under(sheet, row, "total");
  double sum = 0;
  for (const std::string& lab : labs) {
    const std::optional<double> points = points_under(sheet, row, lab);
    if (!points) return total;
    sum += *points;
  }
  if (total && std::abs(*total - sum) > 0.005) {
    sheet.refuse(row, fmt::format("the total is {:g}, but the labs add up to {:g}. Correct one, or "
                                  "leave the total blank.",
                                  *total, sum));
  }
  return sum;
}

}  // namespace

std::vector<Grade> read_grades(const fs::path& file, const std::vector<std::string>& labs,
                               const std::string& lab) {
  const Sheet sheet(
      file, [](const SheetRow& row, const SheetRow&) { return row.find("student").has_value(); },
      "with a student column");
  std::vector<Grade> grades;
  for (const SheetRow& row : sheet.rows()) {
    const Identity student{without_formula_guard(cell_under(sheet, row, "student")),
                           cell_under(sheet, row, "lms"), cell_under(sheet, row, "id")};
    if (student.name.empty()) continue;
    grades.push_back(
        {student, lab.empty() ? total_of(sheet, row, labs) : points_under(sheet, row, lab)});
  }
  return grades;
}

}  // namespace warplab
