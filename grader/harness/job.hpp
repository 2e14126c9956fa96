// What the checks program is asked to do, and the text in which it is asked and answers.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/verdict.hpp"
#include "support/process.hpp"

namespace warplab {

struct Job {
  std::string task;
  std::string cases;                 // the library that has them
  std::string only = "*";            // a GoogleTest pattern for the names of the cases to run
  Command worker;                    // complete, with its sandbox
  std::vector<std::string> modules;  // the task's; a benchmark adds its peers
  // The cases of each part of the task's points but the first, which has all other cases.
  std::vector<std::vector<std::string>> later_parts;
  bool emulated = false;
  bool checks_host_code = false;  // which slows it down, so its time means nothing
  bool confined = false;          // the worker's exit status is a sandbox's
  std::uint64_t seed = 0;
  int call_seconds = 0;
  int threads = 0;  // for checking large outputs; 0 for every core
};

// Each is one line. The program answers with a verdict so far before each large case, and then with
// the last one.
std::string job_to_json(const Job& job);
Job job_from_json(const std::string& text);
std::string verdict_to_json(const Verdict& verdict);
Verdict verdict_from_json(const std::string& text);

}  // namespace warplab
