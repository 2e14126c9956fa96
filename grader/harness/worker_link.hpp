// One worker process. Nothing that it sends is trusted to be short, timely or well formed.
#pragma once

#include <memory>
#include <string>

#include "harness/job.hpp"
#include "support/descriptor.hpp"
#include "worker/protocol.hpp"

namespace warplab {

class WorkerLink {
 public:
  struct Response {
    Reply reply;
    std::string payload;
  };

  // Throws std::runtime_error when the worker does not get ready, which no student can cause.
  // The job must outlive this.
  explicit WorkerLink(const Job& job);

  // Throws CaseFailure when the worker dies of what its code did, or uses up the request's seconds.
  // Throws Interrupted when something else ends it.
  Response exchange(Request request, std::string_view payload = {});

  // What has arrived since these were last called.
  std::string take_output() { return std::exchange(output_, {}); }
  std::string take_trace() { return std::exchange(trace_, {}); }

  // The size of the last allocation of a module's for which the device had no room, or else 0.
  std::uint64_t take_refused_bytes() { return std::exchange(refused_bytes_, 0); }

 private:
  Response converse(std::string_view outgoing, std::uint64_t seconds);
  void drain();
  [[noreturn]] void report_death(std::uint64_t seconds, bool was_paused);

  const Job& job_;
  Descriptor channel_;
  Pipe output_pipe_;
  Pipe trace_pipe_;
  std::unique_ptr<Process> process_;
  std::string output_;
  std::string trace_;
  std::uint64_t refused_bytes_ = 0;
};

}  // namespace warplab
