// What a class run is: who handed in what, and under which conditions it is graded.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "classroom/intake/hold.hpp"
#include "classroom/intake/naming.hpp"

namespace warplab {

struct Conditions {
  std::uint64_t seed = 0;
  std::string backend;
  std::string card;  // empty for the emulator, and until a cluster's job has seen one
  std::string toolkit;
  std::string course_version;
};

struct GradedTask {
  std::string lab;
  std::string name;
  std::string title;
  int max_points = 0;
  std::string rules;  // a hash of all but the sources and the card that decides a result
  std::string solution_shape;
};

struct Answer {
  std::string sources;  // their hash; empty when there is nothing to grade
  std::string held;     // these two are a Hold
  Hold::Kind hold_kind = Hold::kAlways;
};

struct Student {
  Identity identity;
  std::string file_stem;        // of their result and feedback
  std::vector<Answer> answers;  // one for each of the record's tasks
  std::vector<std::string> review;
  std::vector<std::string> notes;
  std::string first_key;  // where it was not the identity's present one

  // Under which decisions about them are kept.
  std::string key() const { return first_key.empty() ? identity.key() : first_key; }
};

struct ClassRecord {
  int schema_version = 1;
  Conditions conditions;
  std::vector<GradedTask> tasks;
  std::vector<Student> students;
  std::vector<std::string> strays;
  std::string deadline;      // as parse_moment reads it
  std::string late_penalty;  // as parse_penalty does
};

std::string record_to_json(const ClassRecord& record);
ClassRecord record_from_json(const std::string& text);

// A report's JSON with a "student" member added.
std::string with_student(const std::string& report_json, const Student& student);

// What is not UTF-8 becomes U+FFFD, as it would in the record.
std::string as_recorded(const std::string& text);

}  // namespace warplab
