// What makes a task fit to hand out.
#pragma once

#include "grading/grader.hpp"

namespace warplab {

// Each problem starts with the file that has it. The results are of labs/ and of solutions/.
std::vector<std::string> task_problems(const Selection& selection, const GradingOptions& options,
                                       const TaskResult& skeleton, const TaskResult& solution);

}  // namespace warplab
