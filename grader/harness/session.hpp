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

  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  const Job& job() const { return job_; }

  // Starts a worker if there is none. A request that fails throws.
  WorkerLink::Response request(const Request& request, std::string_view payload = {});

  // Runs the steps whatever comes of them; only a dead or silent worker throws.
  Activity run(const Steps& steps, const RunSettings& settings);

  // The next request gets a fresh worker.
  void close();
  // Sampled blocks leave counters and flags half done, so that worker is fit for no whole run.
  bool has_sampled() const { return has_sampled_; }

  // What the emulator saw and the program printed since these were last called.
  Trace take_trace();
  std::string take_output();

  // As WorkerLink's.
  std::uint64_t take_refused_bytes();

 private:
  void open();
  WorkerLink::Response exchange(Request request, std::string_view payload);
  void collect();

  Job job_;
  std::optional<WorkerLink> link_;
  bool has_sampled_ = false;
  std::string trace_bytes_;
  std::string output_;
  std::uint64_t refused_bytes_ = 0;
};

// "fast_sum(float const*, unsigned long, float*, void*)"
std::string demangle(const std::string& symbol);

}  // namespace warplab
