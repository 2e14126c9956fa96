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
  std::string only = "*";            // a GoogleTest pattern for the names of the cases to run
  Command worker;                    // complete, with its sandbox
  std::vector<std::string> modules;  // the task's; a benchmark adds its peers
  bool emulated = false;
  std::uint64_t seed = 0;
  int call_seconds = 0;
};

std::string job_to_json(const Job& job);
Job job_from_json(const std::string& text);
std::string verdict_to_json(const Verdict& verdict);
Verdict verdict_from_json(const std::string& text);

}  // namespace warplab
