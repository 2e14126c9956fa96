// The corpus's right submissions, and the times that cards recorded.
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
};

// Of a folder of the corpus, in order of name. Those in "unusual" try the checks' patience. Those
// in "blind" were written once the model of the card was finished.
std::vector<Version> right_versions(const Course& course, const std::string& folder = "right");

// `set` is "studied" or "blind". Each also has programs with other kernels.
std::vector<Version> timed_versions(const Course& course, const std::string& set);

struct Recording {
  struct Times {
    std::string name;  // of the workload
    double seconds = 0;
    double baseline_seconds = 0;
    double limit_seconds = 0;
  };

  std::string card;
  std::string toolkit;
  std::map<std::string, std::vector<Times>> versions;
  std::map<std::string, double> kernels;  // microseconds

  std::vector<Timing> timings_of(const std::string& version) const;
};

fs::path estimates_folder(const Course& course);
// `card` is "h200" or "h100".
fs::path recording_file(const Course& course, const std::string& set, const std::string& card);

// A missing file is an empty recording.
Recording load_recording(const fs::path& file);
void save_recording(const fs::path& file, const Recording& recording);

}  // namespace warplab
