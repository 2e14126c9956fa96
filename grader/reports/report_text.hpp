// Results as terminal text that fits a screen.
#pragma once

#include <string>

#include "grading/result.hpp"
#include "reports/terminal.hpp"

namespace warplab {

// What is wrong with one task, or else how fast it is and what would earn the next points.
std::string task_text(const TaskResult& result, const TextStyle& style = {});

// ✓ for full marks, ~ for correct but slow, ✗ for wrong, · for not started, ? for ungraded.
std::string status_mark(const TaskResult& result, const TextStyle& style);

// Work that is begun and wrong comes before work that is slow or not begun. Null for full marks.
const TaskResult* first_to_fix(const Report& report);

// The first task to fix in detail, then a row for each task, the total, the back end and the seed.
std::string report_text(const Report& report, const TextStyle& style = {});

// What the small cases showed, for while the large ones run.
std::string early_text(const TaskResult& so_far, const TextStyle& style);

}  // namespace warplab
