// What one run of a task's checks, on one back end, found.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "trace/advice.hpp"

namespace warplab {

struct Failure {
  std::string test;  // the GoogleTest case
  Topic topic = "wrong-output";
  std::string message;  // may have several lines
};

// Median times of one call, measured or estimated alike.
struct Timing {
  std::string name;         // as tiers in lab.toml name it
  std::string description;  // "67,108,864 floats"
  std::string limit_name;   // "copy bandwidth"
  double seconds = 0;
  double baseline_seconds = 0;
  double limit_seconds = 0;
  double spread = 0;  // median absolute deviation over the median; 0 for an estimate
  int rounds = 0;     // 0 for an estimate
  Estimate estimate;  // says what limits it, also where it was measured
  std::vector<Advice> advice;

  double speedup() const { return baseline_seconds / seconds; }
  double share() const { return limit_seconds / seconds; }
};

// Its values have the same basis as the task's speed.
struct Chart {
  struct Series {
    std::string name;
    std::vector<double> values;  // one for each of `x`
  };
  std::string x_label;
  std::string y_label;
  std::vector<double> x;
  std::vector<Series> series;
};

// An uploaded structure as it lies on the device. The first node is the root.
struct PointerGraph {
  struct Node {
    std::string label;  // "Matrix", "double[12]"
    std::string place;  // "device", "host", "null" or "invalid"
    int parent = -1;    // the node that points here
    std::string field;  // the parent's member that does
  };
  std::vector<Node> nodes;
};

enum class CaseOutcome : std::uint8_t {
  kPassed,
  kFailed,
  kNotRun,   // because of an earlier failure
  kSkipped,  // it cannot run here, and counts neither way
};

struct CaseResult {
  std::string name;
  std::size_t part = 0;  // of the task's points
  CaseOutcome outcome{};
  std::string reason;  // why it did not run
};

struct Verdict {
  std::vector<CaseResult> cases;
  std::string now_running;                 // empty in the last verdict
  std::vector<std::string> to_time_again;  // cases that timed host code while it was being checked
  std::vector<Failure> failures;
  std::vector<Finding> findings;
  std::vector<Unsupported> unsupported;
  Trace typical_call;  // on the emulator
  std::vector<Timing> timings;
  std::optional<Chart> chart;
  std::optional<PointerGraph> pointers;
  std::vector<std::string> notes;
  std::string review;
  std::string machine_fault;  // not empty: nothing else here can be trusted
  bool interrupted = false;   // and another try may go better

  int count(CaseOutcome outcome) const {
    return static_cast<int>(std::count_if(
        cases.begin(), cases.end(), [&](const CaseResult& one) { return one.outcome == outcome; }));
  }
};

}  // namespace warplab
