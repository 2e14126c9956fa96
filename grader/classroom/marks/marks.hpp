// A student's row of grades.csv: what the grader found, with the instructor's decisions on top.
#pragma once

#include "classroom/marks/ledger.hpp"
#include "classroom/run/standings.hpp"

namespace warplab {

// A lab, or a column of the instructor's that has a maximum.
struct Mark {
  std::string heading;
  double maximum = 0;
  std::optional<double> points;  // nothing for a blank
  std::optional<double> graded;  // what the grader gave
  bool typed = false;
};

struct Marks {
  const Standing* standing = nullptr;  // null for a row that the instructor added
  Identity identity;                   // as corrected
  std::vector<Mark> parts;
  std::optional<double> penalty = 0;  // in percent; nothing when it cannot be told yet
  std::optional<double> total;
  std::string contradiction;  // why the total cannot be right
  std::vector<std::string> review;
  WrittenRow row;

  double maximum() const;
  double after_penalty(double points) const;
};

// In the record's order, then the added rows. A typed total that is only the sum is forgotten.
std::vector<Marks> marks_of(const ClassRecord& record, const std::vector<Standing>& standings,
                            Ledger& ledger);

// For each lab, a hash of what the student handed in.
Cells work_of(const Student& student, const ClassRecord& record);

// grades.csv. The ledger remembers its rows.
std::string grades_table(const ClassRecord& record, const std::vector<Marks>& marks,
                         Ledger& ledger);

std::string points_text(std::optional<double> points);  // "12.5", or empty

}  // namespace warplab
