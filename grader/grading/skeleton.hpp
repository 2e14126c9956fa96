// Tells an untouched skeleton from an attempt, with no copy of the skeleton to compare against.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "course/course.hpp"

namespace warplab {

struct Todo {
  int line = 0;
  std::string text;  // its first sentence
};

// For the key `skeleton` in lab.toml. It is the same however an editor saves the text.
std::string skeleton_hash(std::string_view source);

// The first TODO of a source that is the task's declared skeleton, or has no statement but
// `return {};`.
std::optional<Todo> todo_if_not_started(const Task& task, std::string_view source);

}  // namespace warplab
