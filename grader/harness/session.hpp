// The worker that holds a task's module, replaced whenever it can no longer be trusted to work.
#pragma once

#include <optional>

#include "harness/job.hpp"
#include "harness/steps.hpp"
#include "harness/worker_link.hpp"

namespace warplab {

class Session {
 public:
  explicit Session(Job job) : job_(std::move(job)) {}

  const Job& job() const { return job_; }

  // Starts a worker if there is none. A request that fails throws.
  WorkerLink::Response request(const Request& request, std::string_view payload = {});

  // Runs the steps whatever comes of them; only a dead or silent worker throws.
  Activity run(const Steps& steps, const RunSettings& settings);

  // The next request gets a fresh worker.
  void close();
  bool is_open() const { return link_.has_value(); }

  // What the emulator saw and the program printed since these were last called.
  Trace take_trace();
  std::string take_output();

  // True once a worker was killed by something other than the harness.
  bool saw_outside_kill() const { return saw_outside_kill_; }

 private:
  void open();
  WorkerLink::Response exchange(const Request& request, std::string_view payload);
  void collect();

  Job job_;
  std::optional<WorkerLink> link_;
  std::string trace_bytes_;
  std::string output_;
  bool saw_outside_kill_ = false;
};

// "fast_sum(float const*, unsigned long, float*, void*)"
std::string demangle(const std::string& symbol);

}  // namespace warplab
