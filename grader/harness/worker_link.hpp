// One worker process. Nothing that it sends is trusted to be short, timely or well formed.
#pragma once

#include <memory>
#include <string>

#include "support/descriptor.hpp"
#include "support/process.hpp"
#include "worker/protocol.hpp"

namespace warplab {

class WorkerLink {
 public:
  struct Response {
    Reply reply;
    std::string payload;
  };

  // Throws std::runtime_error when the worker does not get ready, which no student can cause.
  WorkerLink(const Command& command, int call_seconds);

  // Throws CaseFailure when the worker dies or does not answer in time.
  Response exchange(Request request, std::string_view payload = {});

  // What has arrived since these were last called.
  std::string take_output() { return std::exchange(output_, {}); }
  std::string take_trace() { return std::exchange(trace_, {}); }

  bool was_killed_from_outside() const { return killed_from_outside_; }

 private:
  Response converse(std::string_view outgoing, int seconds);
  void drain();
  [[noreturn]] void report_death();

  int call_seconds_;
  Descriptor channel_;
  Pipe output_pipe_;
  Pipe trace_pipe_;
  std::unique_ptr<Process> process_;
  std::string output_;
  std::string trace_;
  bool killed_from_outside_ = false;
};

}  // namespace warplab
