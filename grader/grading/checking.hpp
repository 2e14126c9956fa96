// Runs a task's checks on one back end, in a process of their own.
#pragma once

#include <functional>

#include "harness/job.hpp"
#include "toolchain/backend.hpp"

namespace warplab {

struct CheckRun {
  std::string task;
  fs::path cases;                                     // from build_checks
  std::string only = "*";                             // as in Job
  std::vector<std::vector<std::string>> later_parts;  // likewise
  std::vector<fs::path> modules;
  bool checks_host_code = false;  // the modules were compiled with kCheckHostCode
  std::vector<fs::path> kernels;  // the grader's own
  std::vector<Card> cards;        // any one of them will do; none for the emulator
  std::string card_model;         // that the emulator stands for; empty for its own
  Confinement confine;
  std::uint64_t seed = 0;
  int call_seconds = 0;
  int emulator_threads = 0;
  std::function<void(const Verdict& so_far)> before_large_case;
};

// Waits until a card is free of other graders, in any process. Throws for a fault of the machine.
Verdict run_checks(const CheckRun& run);

}  // namespace warplab
