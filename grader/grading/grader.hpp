// Grades one task of one person.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "course/course.hpp"
#include "grading/result.hpp"
#include "toolchain/compiler.hpp"

namespace warplab {

struct GradingOptions {
  Backend backend;
  std::uint64_t seed = 0;
  fs::path cache;
  Confinement confine;       // for compiling and running student code; empty runs it in the open
  int emulator_threads = 0;  // for each task; 0 for every core
  int compile_seconds = kCompileSeconds;
  int call_seconds = 30;  // a call of student code that works or sleeps for longer is a hang
  bool gpu_only = false;  // leaves out the emulator's checks when there is a card
  // Gets the result so far, which has no points yet, and the name of the case.
  std::function<void(const TaskResult&, const std::string&)> before_large_case;
};

// A seed that is short enough to type.
std::uint64_t random_seed();

// Any number of threads may grade at once: compiles and emulation run side by side, and each card
// takes one task at a time.
class Grader {
 public:
  explicit Grader(GradingOptions options);
  ~Grader();

  // A report with no tasks yet, which records the seed, the back end and the versions.
  Report blank_report() const;

  // `work` is laid out like labs/. A fault of the machine gives Status::kUngraded, not a throw,
  // and only after more tries if something was killed or paused.
  TaskResult grade(const Selection& selection, const fs::path& work) const;
  // For files with names like those in labs/, the task's own first.
  TaskResult grade(const Selection& selection, const std::vector<InputFile>& sources) const;

  // Compiles the lab's checks and kernels now. Throws if they have a mistake.
  void prepare(const Lab& lab) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warplab
