// What grading gives: everything that a report, a gradebook or an appeal needs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/verdict.hpp"
#include "trace/advice.hpp"

namespace warplab {

enum class Status : std::uint8_t {
  kPassed,  // correct, whatever its speed
  kFailed,
  kNotStarted,
  kMissing,  // there is no file for the task
  kCompileError,
  kNotAllowed,  // it uses something that the task rules out
  kUngraded,    // the grader could not do its job: the points mean nothing
};

struct SourceFile {
  std::string path;  // as findings name it
  std::string sha256;
  std::string text;
};

struct TierResult {
  std::string workload;
  std::string rule;    // "2× the baseline", "85% of copy bandwidth"
  double seconds = 0;  // the time to beat
  int points = 0;
  bool reached = false;
};

struct Speed {
  std::string basis;   // "measured" or "estimated"
  double speedup = 0;  // on the first workload
  int tier = 0;        // how many tiers were reached
  std::vector<Timing> workloads;
  std::vector<TierResult> tiers;
};

struct PartResult {
  std::string name;
  int points = 0;
  int max_points = 0;
  std::vector<std::string> passed;  // its cases
  std::vector<std::string> failed;
  std::vector<std::string> not_run;
};

struct TaskResult {
  std::string lab;
  std::string task;
  std::string title;
  Status status = Status::kMissing;
  bool correct = false;  // every case passed; without that, `points` may still be partial
  int points = 0;
  int max_points = 0;
  int speed_points = 0;  // the part of `points` earned by speed
  // Why the status is neither passed nor failed: the compiler's output, the first TODO, what is
  // not allowed, what went wrong with the machine.
  std::string explanation;
  SourceLine explained_at;
  int cases_passed = 0;
  int cases_failed = 0;
  std::vector<PartResult> parts;     // one, with no name, when the task is all or nothing
  std::vector<std::string> skipped;  // each a case and the reason
  std::vector<Failure> failures;
  std::vector<Finding> findings;
  std::vector<Advice> advice;     // worst first
  std::vector<LineCounts> lines;  // the emulator's counts for one typical call
  std::optional<Speed> speed;     // for a timed task that is correct
  std::optional<Chart> chart;
  std::optional<PointerGraph> pointers;
  std::vector<std::string> notes;   // for the student: "graded on the GPU alone, because ..."
  std::string review;               // not empty: why a human should look; if ungraded, decide
  std::vector<SourceFile> sources;  // the task's file, then the student's own headers

  bool full_marks() const { return correct && points == max_points; }
};

struct Report {
  int schema_version = 1;
  std::string course_version;
  std::string toolkit;
  std::string backend;  // "gpu" or "emulator"
  std::string card;     // empty for the emulator
  std::uint64_t seed = 0;
  std::vector<TaskResult> tasks;

  int points() const;
  int max_points() const;
  // 0 for full marks, 2 if a task is ungraded, else 1.
  int exit_status() const;
};

std::string status_name(Status status);  // as in JSON: "passed", "not-started", ...

std::string report_to_json(const Report& report);
Report report_from_json(const std::string& text);

}  // namespace warplab
