#include "worker/host_process.hpp"

#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>

#include "support/interrupt.hpp"
#include "worker/forwarders.hpp"
#include "worker/runtime.hpp"
#include "worker/watchdog.hpp"

namespace warplab {
namespace {

using host::FromProgram;
using host::ToProgram;

constexpr long kMicrosecondsBetweenLooks = 100;
constexpr double kMostSecondsOfAMessage = 20e-6;

}  // namespace

HostProcess::HostProcess(const Command& command, bool is_task) : is_task_(is_task) {
  // So that a process of the same user can neither trace this one nor open its descriptors.
  ::prctl(PR_SET_DUMPABLE, 0);
  std::array<int, 2> ends{-1, -1};
  ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  socket_ = Descriptor(ends[0], "cannot make a socket for the program");
  {
    const Descriptor far_end(ends[1], {});
    process_ = std::make_unique<Process>(
        command, std::map<int, int>{{host::kSocketDescriptor, far_end.get()},
                                    {host::kMemoryDescriptor, emulator_control()->shared_file()}});
  }
  connection_ = std::make_unique<host::Connection>(socket_.get());
  emulator_control()->connect(*connection_, is_task);
  if (is_task && connection_->get<FromProgram>() != FromProgram::kDone) {
    throw std::runtime_error("AddressSanitizer did not start. It needs `ulimit -v unlimited`.");
  }
}

std::string HostProcess::load_module(const std::string& path) {
  connection_->put(ToProgram::kLoad, path);
  serve();
  return connection_->get<std::string>();
}

host::CallOutcome HostProcess::call_module(const host::ModuleCall& call) {
  connection_->put(ToProgram::kCall, !is_timed_, call);
  serve();
  return connection_->get<host::CallOutcome>();
}

void HostProcess::catch_up() {
  connection_->put(ToProgram::kReturn);
  serve();
}

void HostProcess::run_to_the_end() {
  const InterruptRelay relay(id(), [] { emulator_control()->interrupt(); });
  for (;;) serve();
}

void HostProcess::serve() {
  for (;;) {
    if (is_timed_) await_timed_message();
    const auto question = connection_->get<FromProgram>();
    if (question == FromProgram::kDone) return;
    if (question == FromProgram::kNothing) break;
    answer(question);
  }
  socket_.close();
  const Ending ending = process_->wait();
  emulator_control()->end_program(!is_task_ && ending.succeeded());
  if (ending.signal != 0) {
    std::signal(ending.signal, SIG_DFL);
    std::raise(ending.signal);
  }
  ::_exit(ending.exit_code);
}

void HostProcess::answer(FromProgram question) {
  host::Connection& program = *connection_;
  emulator::Control& emulator = *emulator_control();
  if (question == FromProgram::kImage) {
    const auto image = program.get<host::Image>();
    return emulator.add_image(image, program.get<std::string>());
  }
  emulator.enter(program.get<host::Stack>());
  const auto worked = program.get<double>();
  if (!is_task_) emulator.note_host_code(worked);
  Answering put_answer = [](host::Connection&) {};
  if (question == FromProgram::kCall) {
    put_answer = forward_call(program);
  } else if (question == FromProgram::kLaunch) {
    put_answer = forward_launch(program);
  } else if (question == FromProgram::kParameterSizes) {
    put_answer = [sizes = emulator.parameter_sizes(program.get<const void*>())](
                     host::Connection& to) { to.put(sizes); };
  } else if (question == FromProgram::kTouch) {
    emulator.report_touch(program.get<host::Touch>());
  } else if (question == FromProgram::kOverrun) {
    const auto touch = program.get<host::Touch>();
    emulator.report_overrun(touch, program.get<host::HostBuffer>());
  } else if (question == FromProgram::kFault) {
    emulator.report_fault(program.get<std::uint64_t>());
  } else {
    emulator.report_stuck_host_function();
  }
  emulator.leave();
  program.put(ToProgram::kReturn);
  put_answer(program);
}

// The system brings another process's time up to date only when that stops running.
double HostProcess::processor_seconds_at_rest() const {
  constexpr int kMostLooks = 1000;
  for (int looks = 0; looks < kMostLooks && !is_asleep(id()); ++looks) ::sched_yield();
  return processor_seconds_of(id());
}

// Time off the processor counts only where the process is seen asleep, so a busy machine adds
// nothing.
void HostProcess::await_timed_message() {
  const double before = processor_seconds_at_rest();
  std::chrono::duration<double> slept{};
  for (auto last_look = std::chrono::steady_clock::now();
       !connection_->wait(kMicrosecondsBetweenLooks);) {
    const bool sleeps = is_asleep(id()) && !connection_->wait(0);
    const auto now = std::chrono::steady_clock::now();
    if (sleeps) slept += now - last_look;
    last_look = now;
  }
  stretches_.push_back(processor_seconds_at_rest() - before + slept.count());
}

void HostProcess::start_timing() {
  is_timed_ = true;
  stretches_.clear();
}

// Each stretch includes a message's way there and back, and the shorter ones are little else.
double HostProcess::stop_timing() {
  is_timed_ = false;
  std::ranges::sort(stretches_);
  double seconds = 0;
  for (const double stretch : stretches_) {
    seconds += std::max(
        0.0, stretch - std::min(stretches_[stretches_.size() / 2], kMostSecondsOfAMessage));
  }
  return seconds;
}

}  // namespace warplab
