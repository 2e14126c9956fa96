// What goes back to the LMS from a graded class.
#pragma once

#include "classroom/gradebook/filling.hpp"
#include "classroom/run/publishing.hpp"

namespace warplab {

struct GradesToEnter {
  std::vector<Grade> grades;
  std::vector<const Marks*> marks;  // one for each grade
  double maximum = 0;
};

// The rows of grades.csv: their totals, or one lab's points less any late penalty. Throws, naming
// the line, for points out of range or a total that is not the sum.
GradesToEnter grades_to_enter(const Assessment& assessment, const std::string& lab,
                              bool extra_credit);

// Under which the LMS of `row` takes back a page for that student; empty when it cannot.
std::string feedback_name(const Identity& student, const Identity& row);

}  // namespace warplab
