// What the harness and the worker say to each other. The worker knows no lab and no expected value.
#pragma once

#include <array>
#include <csignal>
#include <cstdint>

#include "host/module_call.hpp"
#include "worker/pattern.hpp"

namespace warplab {

inline constexpr int kChannelDescriptor = 3;
inline constexpr int kTraceDescriptor = 4;

// Names the program that runs modules on the emulator.
inline constexpr const char* kHostProgramVariable = "WARPLAB_HOST_PROGRAM";

// Written to stdout when a called function returns, so that late output can be told apart.
inline constexpr char kReturnMark = '\x1e';

// The worker dies of this when a request has used up its seconds.
inline constexpr int kOutOfTimeSignal = SIGVTALRM;

using Address = std::uint64_t;

enum class Operation : std::uint32_t {
  kLoadModule,    // payload: its path
  kAllocate,      // bytes -> address
  kAllocateHost,  // bytes -> address
  kReleaseAll,    // everything from the two above
  kWrite,         // address, payload
  kRead,          // address, bytes -> payload
  kFillHost,      // address, bytes, payload: a Filling
  kName,  // address, bytes, payload: a BufferName. For the emulator alone, as are the next three
  kMarkUnset,        // address, bytes
  kStandIn,          // address, payload: a Filling
  kAskStandIn,       // address -> payload: a StandIn::State
  kFindSymbol,       // payload: its name -> payload: a SymbolInfo
  kListAllocations,  // -> payload: the modules' live device memory, as Regions
  kReportLeaks,
  kRun,  // payload: RunSettings, then Steps -> payload: an Activity
};

struct Request {
  Operation operation{};
  Address address = 0;
  std::uint64_t bytes = 0;
  std::uint64_t payload_bytes = 0;
  std::uint64_t seconds = 0;  // as Watchdog counts them
};

// With a status other than 0 the payload is a message. The worker sends one Reply unasked, once it
// is ready and before it holds any student code.
struct Reply {
  std::int32_t status = 0;  // a cudaError_t, or -1
  Address address = 0;
  std::uint64_t payload_bytes = 0;
};

// A Reply with this status comes unasked, before the real one: the device had no room for a
// module's allocation of `address` bytes.
inline constexpr std::int32_t kNoRoomNotice = -2;

using Name = host::Name;

struct BufferName {
  Name name{};
  Name element_type{};
  std::uint64_t element_size = 0;
};

struct Region {
  Address address = 0;
  std::uint64_t bytes = 0;
};

struct SymbolInfo {
  Region region;  // empty when there is no such symbol
  bool constant = false;
};

struct Step {
  enum class Kind : std::uint8_t {
    kCall,    // a host function of a module, by mangled name
    kLaunch,  // a kernel of a module or of the grader, by mangled name
    kCopy,    // on the device: to, from, bytes
    kUpload,  // a new allocation filled from the host, freed after the run: from, bytes
  };
  static constexpr std::size_t kMostArguments = 16;

  Kind kind{};
  std::uint8_t module = 0;  // in order of loading
  bool returns_real = false;
  Name name{};
  // Those of a call are host::PassedArguments. Each of a launch's starts at a word of its own.
  decltype(host::PassedArguments::words) arguments{};
  decltype(host::PassedArguments::reals) reals{};
  std::array<std::uint8_t, kMostArguments> starts{};
  std::array<std::uint32_t, 2> grid{1, 1};
  std::array<std::uint32_t, 2> block{1, 1};
  std::uint32_t shared_bytes = 0;
};

// On the emulator, any clock puts an estimate into the trace.
enum class Clock : std::uint8_t {
  kNone,
  kDevice,  // events around the work, with a cold L2
  kWall,    // until the device is idle
  kHost,    // on the emulator: what the host code takes outside its runtime calls
};

struct RunSettings {
  Clock clock = Clock::kNone;
  bool drop_launches = false;            // to see whether the result comes from a kernel
  std::uint32_t failing_allocation = 0;  // counted from 1: this cudaMalloc finds no memory
  // For the emulator alone. When sampling, large copies and fills are counted but not made.
  std::uint64_t schedule_seed = 0;
  std::uint64_t sample_work = 0;
  std::uint64_t work_limit = 0;
  bool finds_overflow = false;
};

// What a run asked of the runtime, seen alike on both back ends.
struct Usage {
  std::uint64_t launches = 0;
  std::uint64_t allocations = 0;
  std::uint64_t host_bytes =
      0;  // copied to or from the host, or allocated where both sides can reach
  std::uint64_t device_bytes = 0;  // read plus written by copies and fills within the device
  std::uint64_t allocated_bytes = 0;
  // The most that a launch asked for.
  std::uint64_t dynamic_shared_bytes = 0;
  std::uint64_t threads = 0;  // in the grid
};

struct Activity : host::CallOutcome {
  std::int32_t cuda_error =
      0;  // left behind, or found when the device was drained; it has the message
  double seconds = 0;
  double round_trip_seconds = 0;  // by the clock of the harness, which fills it in
  Usage usage;
};

}  // namespace warplab
