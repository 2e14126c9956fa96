// The little of each student's report that the class's tables need.
#pragma once

#include <optional>
#include <set>

#include "classroom/run/class_record.hpp"
#include "grading/result.hpp"

namespace warplab {

struct TaskStanding {
  Status status = Status::kMissing;
  int points = 0;
  std::set<std::string> mistakes;  // kinds of finding and topics of failure
  std::string basis;               // of the speed; empty without one
  double speedup = 0;
  std::string shape;  // of the code; empty without an attempt
};

struct Standing {
  const Student* student = nullptr;
  std::vector<TaskStanding> tasks;      // in the record's order
  std::vector<std::string> review;      // from intake and from grading
  std::vector<std::string> likenesses;  // for the instructor alone
  bool held = false;                    // a task waits for a human
  bool unfinished = false;              // a task waits for the machine

  // For one lab, or for all. Nothing while a task of it is ungraded: that is no zero.
  std::optional<int> points(const ClassRecord& record, std::string_view lab = {}) const;
};

Standing standing_of(const Student& student, const Report& report);

std::vector<std::string> lab_names(const ClassRecord& record);
int max_points_of(const ClassRecord& record, std::string_view lab = {});

// "measured on NVIDIA H100" or "estimated by the emulator".
std::string speed_basis_text(const std::string& basis, const Conditions& conditions);
std::string usual_basis(const Conditions& conditions);

}  // namespace warplab
