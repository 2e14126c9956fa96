// What the commands of the student's loop share.
#pragma once

#include <string>
#include <vector>

#include "cli/chosen_course.hpp"
#include "cli/command.hpp"
#include "grading/grader.hpp"
#include "reports/terminal.hpp"
#include "student/workspace.hpp"

namespace warplab {

// The course's labs/. For the installed course: the nearest labs/ from the working folder upwards.
// Without one this throws, unless the installed skeletons will do because nothing is to be edited.
Workspace open_workspace(bool skeletons_will_do = false);

// As the user would type it: "./warplab check", or "warplab check" when installed.
std::string typed_command(const std::string& arguments);

// For stdout, and for results whose paths are relative to `work`.
TextStyle output_style(const fs::path& work);

// "not started", or the last verdict if it still holds.
std::string standing_text(const Workspace& workspace, const Selection& task);

Option lab_argument(std::string* lab, const std::string& when_absent);

// With a fresh seed.
GradingOptions own_grading_options(const std::string& backend);

// Side by side, with progress on stderr. `work_of` gives a folder that is laid out like labs/.
Report grade_tasks(GradingOptions options, const std::vector<Selection>& tasks,
                   const std::function<fs::path(const Lab&)>& work_of);

}  // namespace warplab
