// Runs blocks on one multiprocessor, cycle by cycle as far as it matters: each warp follows its own
// path, stalls as the machine code says, queues for the units, and waits at barriers for the
// slowest.
#pragma once

#include <queue>

#include "estimate/machine_program.hpp"
#include "estimate/memory_system.hpp"

namespace warplab::estimate {

struct BlockPaths {
  const BlockSample* sample = nullptr;
  std::vector<MachinePath> warps;
};

struct SimulatedBlock {
  const BlockPaths* paths = nullptr;
  double stands_for = 1;
  bool is_edge = false;  // so unlike the rest that it stands only for itself
};

// Its cycles include the trips of loops that the samples leave out.
struct Simulation {
  double cycles = 0;
  bool has_stored = false;
  std::vector<double> block_starts;
  Ledger busiest;  // of the unit that had most to do
  Ledger stalls;   // summed over the warps
};

class Multiprocessor {
 public:
  Multiprocessor(const Card& card, const MachineProgram& program, const Traffic& traffic,
                 const Sharing& sharing);

  // Each block starts as soon as there is room. With `is_cold`, code first has to come from memory.
  Simulation run(std::span<const SimulatedBlock> blocks, std::size_t resident, bool is_cold);
  // Only what a warp does between two looks at the clock. The caches keep their contents.
  double run_alone(const BlockPaths& paths);

 private:
  struct Pending {
    double until = 0;
    Topic topic = "instructions";
    std::uint32_t line = 0;
  };
  struct Warp {
    const WarpSample* sample = nullptr;
    const MachinePath* path = nullptr;
    std::size_t slot = 0;  // of its block
    std::size_t step = 0;
    std::size_t instruction = 0;
    std::size_t request = 0;
    bool is_under_way = false;
    bool is_at_barrier = false;
    double fair_time_seen = 0;
    double weight = 1;
    std::array<Pending, kScoreboards> scoreboards;
  };
  struct Slot {
    std::size_t block = 0;
    std::size_t live = 0;
    std::size_t at_barrier = 0;
    double stands_for = 1;
  };
  using Wakening = std::pair<double, std::size_t>;

  void start_block(std::size_t slot, double time);
  void run_warps();
  void go_on(std::size_t index);
  double execute(Warp& warp, std::size_t scheduler, const MachineInstruction& instruction,
                 double time);
  double request(Warp& warp, const Issue& issue, Topic& waits_for);
  double fetch_code(std::size_t stretch, double time);
  void release_barrier_if_complete(std::size_t slot);

  const Card& card_;
  const MachineProgram& program_;
  Sharing sharing_;
  MemorySystem memory_;
  // By Unit; kNone stands for the scheduler itself.
  static constexpr std::size_t kOwnUnits = static_cast<std::size_t>(Unit::kMemory);
  std::array<double, kOwnUnits> unit_cycles_{};
  std::array<std::array<double, kOwnUnits>, kSchedulers> unit_free_{};
  std::array<std::vector<double>, kOwnUnits> unit_busy_;  // by line
  Server dispatcher_;
  std::vector<double> code_ready_;  // by stretch; empty when the code is in the caches

  std::span<const SimulatedBlock> blocks_;
  std::size_t next_block_ = 0;
  std::size_t warps_of_a_block_ = 0;
  std::vector<Slot> slots_;
  std::vector<Warp> warps_;
  std::priority_queue<Wakening, std::vector<Wakening>, std::greater<>> wakenings_;
  double now_ = 0;
  // Time that passes is shared out among the warps that are under way, and each adds its part to
  // the result, as many times as its step stands for.
  std::size_t under_way_ = 0;
  double fair_time_ = 0;
  double left_out_ = 0;
  Simulation result_;
};

}  // namespace warplab::estimate
