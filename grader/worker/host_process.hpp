// The process that runs a program's host code on the emulator. All that it can do to the emulator,
// its findings and the timer is to send the messages of host/messages.hpp.
#pragma once

#include <memory>
#include <vector>

#include "host/messages.hpp"
#include "host/module_call.hpp"
#include "support/descriptor.hpp"
#include "support/process.hpp"

namespace warplab {

// When the process ends, ours ends in the same way.
class HostProcess {
 public:
  // Throws when a task's process does not get ready.
  HostProcess(const Command& command, bool is_task);

  pid_t id() const { return process_->id(); }

  std::string load_module(const std::string& path);
  host::CallOutcome call_module(const host::ModuleCall& call);
  // Waits until it has done all that it was told, such as printing.
  void catch_up();
  [[noreturn]] void run_to_the_end();

  // Between these, calls are timed: the processor time and the sleep of their own code.
  void start_timing();
  double stop_timing();

 private:
  // Until the process is done with what it was told.
  void serve();
  void answer(host::FromProgram question);
  void await_timed_message();
  double processor_seconds_at_rest() const;

  Descriptor socket_;
  std::unique_ptr<host::Connection> connection_;
  std::unique_ptr<Process> process_;
  bool is_task_;
  bool is_timed_ = false;
  std::vector<double> stretches_;  // of its own code, between two messages
};

}  // namespace warplab
