// What the emulator saw while a program ran. The emulator writes it; everything else reads it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "trace/topics.hpp"

namespace warplab {

struct SourceLine {
  std::string file;
  int line = 0;  // 0 when unknown

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied `<=> 0` for a pointer
  auto operator<=>(const SourceLine&) const = default;
};

// One mistake, however many threads made it.
struct Finding {
  Topic kind;
  std::string file;  // the user's own file, also when the fault lies in inlined library code
  int line = 0;
  std::string message;  // what happened: thread, block, buffer and offset
  std::string cause;    // one sentence on what usually leads to it
  SourceLine other;     // the second access of a race, or where memory was freed
};

// A feature that the emulator lacks: the grader's shortcoming, never the program's fault.
struct Unsupported {
  std::string feature;
  std::string file;
  int line = 0;
};

// Totals over warps. A request is one warp executing one memory instruction.
struct Counts {
  std::uint64_t instructions = 0;  // PTX instructions, one per warp
  std::uint64_t float_instructions = 0;
  std::uint64_t double_instructions = 0;
  std::uint64_t slow_instructions = 0;  // divisions, remainders and special functions
  std::uint64_t shuffles = 0;
  std::uint64_t branches = 0;
  std::uint64_t divergent_branches = 0;
  std::uint64_t barriers = 0;
  std::uint64_t fences = 0;
  std::uint64_t global_load_requests = 0;
  std::uint64_t global_load_sectors = 0;
  std::uint64_t global_store_requests = 0;
  std::uint64_t global_store_sectors = 0;
  std::uint64_t storing_threads = 0;       // that store to global memory, each at its first store
  std::uint64_t global_ideal_sectors = 0;  // what the same distinct bytes need when packed
  std::uint64_t global_cache_lines = 0;    // distinct 128-byte lines, summed over requests
  std::uint64_t shared_load_requests = 0;
  std::uint64_t shared_load_conflicts = 0;
  std::uint64_t shared_store_requests = 0;
  std::uint64_t shared_store_conflicts = 0;
  std::uint64_t dynamic_shared_requests = 0;  // those loads and stores that reach the dynamic array
  std::uint64_t constant_requests = 0;
  std::uint64_t constant_replays = 0;           // distinct addresses beyond a request's first
  std::uint64_t constant_indexed_requests = 0;  // whose address is worked out at run time
  std::uint64_t local_requests = 0;
  std::uint64_t global_atomic_requests = 0;
  std::uint64_t shared_atomic_requests = 0;
  std::uint64_t atomic_conflicts = 0;  // lanes that hit an address another lane of the request hit

  bool operator==(const Counts&) const = default;
};

// One real request, kept to explain and to draw a line's cost.
struct WarpAccess {
  std::string space;  // "global", "shared" or "constant"
  bool store = false;
  std::uint32_t width = 0;  // bytes a lane
  std::uint32_t active_lanes = 0;
  std::array<std::uint64_t, 32> addresses{};
};

struct LineCounts {
  std::string file;
  int line = 0;
  Counts counts;
  std::vector<WarpAccess> worst;  // the most wasteful request of each space and direction
};

// How far into a named buffer a launch got.
struct Reach {
  std::string buffer;
  std::uint64_t offset = 0;  // the highest byte loaded or stored
};

// A part of an estimated time, and what it goes on. The line is the one that costs most.
struct TimeShare {
  Topic topic;
  std::string file;
  int line = 0;
  double seconds = 0;
};

// A launch, a copy or a fill on the estimated timeline.
struct Period {
  std::string name;
  bool is_transfer = false;  // to or from the host
  std::uint32_t stream = 0;  // counted in the order of first use; 0 is the default stream
  double start = 0;
  double end = 0;
};

// Of a program, or of one timed call.
struct Estimate {
  static constexpr std::size_t kMostPeriods = 500;

  std::string card;  // empty when nothing was estimated
  double seconds = 0;
  std::vector<TimeShare> shares;
  std::vector<Period> periods;  // the first ones
};

constexpr std::uint64_t volume(const std::array<std::uint32_t, 3>& shape) {
  return std::uint64_t{shape[0]} * shape[1] * shape[2];
}

struct KernelRun {
  std::string name;  // demangled
  std::array<std::uint32_t, 3> grid{};
  std::array<std::uint32_t, 3> block{};
  std::uint64_t shared_bytes = 0;  // static and dynamic, a block
  SourceLine launched_at;
  double seconds = 0;
  Counts counts;
  std::uint64_t hottest_atomic = 0;  // lane operations on the busiest global address
  std::vector<LineCounts> lines;
  // For estimated launches only.
  double estimated_seconds = 0;
  std::vector<TimeShare> shares;
  int registers = 0;            // of a thread
  int resident_warps = 0;       // on a multiprocessor
  bool fills_the_card = false;  // with as many blocks as fit
  // For sampled launches only.
  std::uint64_t moved_bytes = 0;  // loaded from and stored to global memory
  std::vector<Reach> reach;
};

inline bool is_library_kernel(std::string_view name) {
  return name.starts_with("cub::") || name.starts_with("thrust::");
}

struct ApiCounts {
  std::uint64_t allocations = 0;
  std::uint64_t allocated_bytes = 0;
  std::uint64_t launches = 0;
  std::uint64_t copies = 0;
  std::uint64_t bytes_to_device = 0;
  std::uint64_t bytes_to_host = 0;
  std::uint64_t bytes_on_device = 0;
};

struct Trace {
  std::vector<Finding> findings;
  std::vector<Unsupported> unsupported;
  std::vector<KernelRun> kernels;  // in launch order
  ApiCounts api;
  Estimate estimate;
};

}  // namespace warplab
