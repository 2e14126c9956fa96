// What the worker may tell the emulator, beyond the CUDA runtime's own functions.
#pragma once

#include "emulator/memory/stand_in.hpp"
#include "host/messages.hpp"

namespace warplab::emulator {

// Before a timed call, a card reads this many times what its L2 holds.
inline constexpr double kFlushedCaches = 8;

struct Sampling {
  std::uint64_t schedule_seed = 0;
  std::uint64_t sample_work = 0;  // 0 for whole grids
  std::uint64_t work_limit = 0;   // 0 for the usual one
  bool finds_overflow = false;
};

// Abstract, because the worker finds it with dlsym.
class Control {
 public:
  virtual ~Control() = default;

  // The file that holds managed and pinned memory.
  virtual int shared_file() const = 0;
  // A task goes on after what would end a standalone program.
  virtual void connect(host::Connection& program, bool is_task) = 0;
  // Ends a standalone program's launch early. A signal handler may call it.
  virtual void interrupt() = 0;
  virtual void add_image(const host::Image& image, const std::string& path) = 0;
  // Calls between these two are the program's, and their pointers are addresses in it.
  virtual void enter(const host::Stack& stack) = 0;
  virtual void leave() = 0;
  // Empty for a kernel that cannot be launched.
  virtual std::vector<std::uint32_t> parameter_sizes(const void* kernel) = 0;
  virtual void report_touch(const host::Touch& touch) = 0;
  virtual void report_overrun(const host::Touch& touch, const host::HostBuffer& buffer) = 0;
  virtual void report_fault(std::uint64_t address) = 0;
  virtual void report_stuck_host_function() = 0;
  // The task's function has returned, or the program has ended.
  virtual void end_call() = 0;
  virtual void end_program(bool succeeded) = 0;
  virtual void report_leaks() = 0;

  // For a standalone program: its host code has worked that long since its last call.
  virtual void note_host_code(double seconds) = 0;
  // Until `end_call`. The caches are empty, and with `head_start` the card is still emptying them.
  virtual void start_estimate(bool head_start) = 0;

  virtual void set_sampling(const Sampling& sampling) = 0;
  // Plain host memory, which both processes see at one address.
  virtual std::uint64_t allocate_host(std::size_t bytes) = 0;
  virtual void release_host_memory() = 0;
  // Names a typed part of an allocation. What lies outside it is then out of bounds.
  virtual void name_buffer(host::Range range, const std::string& name,
                           const std::string& element_type, std::size_t element_size) = 0;
  virtual void mark_unset(host::Range range) = 0;
  virtual void stand_in(std::uint64_t named_buffer, StandIn::Contents contents) = 0;
  virtual StandIn::State ask_stand_in(std::uint64_t named_buffer) = 0;
};

}  // namespace warplab::emulator

extern "C" [[gnu::visibility("default")]] warplab::emulator::Control* warplab_emulator_control();
