// The ways in which a case ends early. Any other exception is a fault of the machine or the grader.
#pragma once

#include <stdexcept>
#include <string>

#include "trace/topics.hpp"

namespace warplab {

// The student's code is wrong.
struct CaseFailure : std::runtime_error {
  CaseFailure(Topic about, const std::string& message)
      : std::runtime_error(message), topic(about) {}

  Topic topic;
};

// The case cannot run here, and counts neither way.
struct CaseSkipped : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The card has no room for a case's buffers.
struct OutOfDeviceMemory : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace warplab
