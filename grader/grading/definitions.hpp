// Which task a source answers, told by the functions that it defines.
#pragma once

#include <map>
#include <set>

#include "course/course.hpp"

namespace warplab {

class TaskFunctions {
 public:
  // A task's functions are those that its skeleton defines and its lab's interface declares.
  explicit TaskFunctions(const Course& course);

  // The tasks of which the source defines a function.
  std::set<const Task*> answered_by(const std::string& source) const;

 private:
  std::multimap<std::string, const Task*> tasks_;
};

}  // namespace warplab
