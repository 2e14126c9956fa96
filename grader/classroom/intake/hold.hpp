// A doubt about a student's files, which makes a task's points a blank until a human has acted.
#pragma once

#include "grading/result.hpp"

namespace warplab {

struct Hold {
  // Stored as numbers.
  enum Kind : std::uint8_t { kAlways, kUnlessItCompiles, kUnlessItIsCorrect };

  std::string reason;  // empty for no doubt
  Kind kind = kAlways;

  // Makes the result ungraded, with an explanation that starts with the reason, unless the result
  // itself ends the doubt.
  void apply_to(TaskResult& result) const;
};

}  // namespace warplab
