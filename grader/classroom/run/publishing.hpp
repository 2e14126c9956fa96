// The files that people read: grades.csv, the summary, and each student's result and feedback.
#pragma once

#include "classroom/run/results_folder.hpp"
#include "classroom/run/standings.hpp"

namespace warplab {

struct Published {
  std::vector<Standing> standings;
  fs::path edited_grades;  // where a grades.csv that someone had changed was put aside
};

Published publish(const ClassRecord& record, const ResultsFolder& folder);

}  // namespace warplab
