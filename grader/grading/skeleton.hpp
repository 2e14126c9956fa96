// Tells an untouched skeleton from an attempt, with no copy of the skeleton to compare against.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warplab {

struct Todo {
  int line = 0;
  std::string text;  // its first sentence
};

// The first TODO of a source with no statement but `return {};`.
std::optional<Todo> todo_if_not_started(std::string_view source);

}  // namespace warplab
