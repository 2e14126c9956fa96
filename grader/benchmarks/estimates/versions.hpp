// The corpus's right submissions, and the times that a card recorded for the timed ones.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "course/course.hpp"
#include "harness/verdict.hpp"

namespace warplab {

struct Version {
  std::string name;  // "transpose/padded_tile"
  Selection selection;
  fs::path file;
  bool held_out = false;  // the cost model is never fitted to it
};

// In order of name. Those in "unusual" try the checks' patience, and have no recorded times.
std::vector<Version> right_versions(const Course& course, const std::string& folder = "right");
std::vector<Version> timed_versions(const Course& course);

struct Recording {
  std::string card;
  std::string toolkit;
  std::map<std::string, std::vector<Timing>> timings;  // by version
};

fs::path recordings_folder(const Course& course);

// The two sets have a file each, so that one can be studied without seeing the other. A missing
// file is an empty recording.
Recording load_recording(const fs::path& folder, bool held_out);
void save_recording(const fs::path& folder, bool held_out, const Recording& recording);

}  // namespace warplab
