// Which of a task's hints to give now.
#pragma once

#include <string>
#include <vector>

#include "student/workspace.hpp"

namespace warplab {

// The hints that fit a result, most fitting first: those for its first problem, for its other
// problems, then the general ones from the gentlest on.
std::vector<const Hint*> fitting_hints(const Task& task, const TaskResult& result);

struct HintStep {
  std::vector<std::string> given;  // the fitting hints given so far; the newest is last
  std::size_t left = 0;
  bool is_new = false;  // false once all have been given
};

// Gives one more hint, and remembers that it did.
HintStep take_hint(const Workspace& workspace, const Task& task, const TaskResult& result);

}  // namespace warplab
