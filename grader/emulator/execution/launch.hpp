// What a launch is given, and what comes of it.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "emulator/memory/uses.hpp"
#include "estimate/kernel_time.hpp"
#include "trace/trace.hpp"

namespace warplab::emulator {

// Work is warp instructions, with memory accesses weighing more. This much takes a few seconds.
inline constexpr std::uint64_t kDefaultWorkLimit = 500'000'000;

// For other threads, while a launch runs.
struct LaunchWatch {
  std::atomic<std::uint64_t> blocks_done = 0;  // roughly
  std::atomic<bool> should_stop = false;
};

// WARPLAB_EMULATOR_COMPILE_AFTER, or else as many as take the time that compiling does.
std::int64_t usual_runs_before_compiling();

// The caller has checked the shape and the shared size against the card's limits.
struct Launch {
  std::array<std::uint32_t, 3> grid{1, 1, 1};
  std::array<std::uint32_t, 3> block{1, 1, 1};
  std::uint32_t dynamic_shared_bytes = 0;
  std::span<const std::byte> parameters;  // laid out as Kernel::parameters says
  SourceLine launched_at;                 // stands in where code has no line of the user's
  bool cooperative = false;               // grid.sync() is allowed
  // Not 0: blocks and warps reach their atomics in another order, as from run to run on a card.
  std::uint64_t schedule_seed = 0;
  std::uint64_t work_limit = kDefaultWorkLimit;  // a block that needs more is a hang
  bool allows_long_work = false;                 // then the limit is on work that shows no progress
  bool may_be_reused = false;                    // see launch/reuse.hpp
  bool is_estimated = false;
  LaunchWatch* watch = nullptr;
  // Not 0: only enough blocks for this many warp instructions run, spread over the grid, and the
  // counts are scaled up. Global memory is not checked for races or unset values.
  std::uint64_t sample_work = 0;
  // For a sample. Reports an index that has outgrown 32 bits, and leaps over the middle of long
  // loops to get to where one could.
  bool finds_overflow = false;
  bool lists_all_uses = false;  // and not only those of memory that the host can reach
  std::int64_t runs_before_compiling = usual_runs_before_compiling();  // a segment to machine code
};

// What ended a launch early. A stray access close to a buffer is a finding but, as on a card, no
// fault.
enum class Fault : std::uint8_t {
  kNone,
  kIllegalAddress,
  kMisalignedAddress,
  kAssert,
  kTrap,
  kHang,
  kUnsupported,
  kInterrupted,
};

// One that a kernel has asked for.
struct ChildLaunch {
  Address kernel = 0;
  std::array<std::uint32_t, 3> grid{};
  std::array<std::uint32_t, 3> block{};
  std::uint32_t dynamic_shared_bytes = 0;
  SourceLine launched_at;
  std::vector<std::byte> parameters;  // without the zeros at their end
  bool is_tail = false;               // it comes after the others
};

struct LaunchResult {
  KernelRun run;  // without counts after a fault
  std::vector<Finding> findings;
  std::vector<Unsupported> unsupported;
  std::string output;            // device printf, for stdout
  std::string errors;            // failed device asserts, for stderr
  std::vector<Use> uses;         // of global memory; none for a sample
  std::vector<Address> fetched;  // registered allocations
  std::vector<ChildLaunch> children;
  std::vector<Window> touched;  // one for each allocation, with the gaps filled
  // For an estimate, and then the estimate.
  std::vector<estimate::BlockSample> samples;
  std::vector<estimate::Span> spans;
  double longest_clock = 0;
  double work = 0;
  estimate::KernelTime time;
  Fault fault = Fault::kNone;
  bool is_reused = false;
  std::uint64_t compiled_segments = 0;  // into machine code, counting each time and core
  bool used_heap = false;
  bool leaped = false;  // trips of a loop were left out
};

}  // namespace warplab::emulator
