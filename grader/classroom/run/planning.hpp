// From a download to a record of what there is to grade.
#pragma once

#include "classroom/run/results_folder.hpp"
#include "course/course.hpp"

namespace warplab {

// The tasks that `labs` name, each like "5" or "1,2", in the course's order; all for none.
std::vector<Selection> select_tasks(const Course& course, const std::vector<std::string>& labs);

// Each task's rules cover its lab's files, the grader's programs and kernels, and the conditions.
std::vector<GradedTask> describe_tasks(const std::vector<Selection>& selections,
                                       const Conditions& conditions);

// Copies each answer's sources into the folder. The class that is there stays, unless it is to be
// replaced. Throws when the download holds no student.
ClassRecord plan_class(const fs::path& download, const Course& course,
                       const std::vector<Selection>& selections, const Conditions& conditions,
                       const ResultsFolder& folder, bool replace = false);

}  // namespace warplab
