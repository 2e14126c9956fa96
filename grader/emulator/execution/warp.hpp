// 32 threads. Lanes that take different branches form paths, which run one at a time.
#pragma once

#include <cstdint>
#include <vector>

#include "emulator/execution/leaps.hpp"
#include "emulator/program/program.hpp"

namespace warplab::emulator {

class Block;
struct Core;
struct Shortcut;

// One call of a function, by the lanes that made it together.
struct Frame {
  // From the registers, for a result of which only some lanes are kept.
  static constexpr std::int32_t kScratchRows = 2;
  static constexpr std::int32_t kScratchOffset = -kScratchRows * std::int32_t{sizeof(Row)};

  std::uint32_t slot = 0;
  const Function* function = nullptr;
  Frame* caller = nullptr;
  const Segment* call_site = nullptr;
  LaneMask lanes = 0;  // that have not returned
  std::uint32_t depth = 0;
  std::uint32_t first_local = 0;  // its first local variable's place in the local window
  std::size_t stack_bytes = 0;    // with all its callers
  std::vector<Row> storage;       // the scratch rows, the registers, then each lane's local memory
  std::vector<WatchedLoop> loops;

  std::byte* registers() { return reinterpret_cast<std::byte*>(storage.data() + kScratchRows); }
  std::byte* locals() { return registers() + function->rows * sizeof(Row); }
  std::uint32_t local_offset(unsigned lane, std::uint64_t offset) const {
    return lane * function->local_bytes + offset;
  }
};

struct Path {
  enum State : std::uint8_t { kReady, kYielded, kAtBarrier, kAtCollective };
  Frame* frame = nullptr;
  LaneMask lanes = 0;
  Edge edge;  // where it goes on
  State state = kReady;
  std::uint8_t barrier = 0;
  const Instruction* waits_at = nullptr;
};

// What lanes bring to a shuffle, a vote or the like, even from different instructions.
struct Exchange {
  Lanes<std::uint64_t> values;
  Lanes<LaneMask> members;
  LaneMask present = 0;
  Lanes<std::uint32_t> sources;  // of the last shuffle: the lane that each lane read
};

struct Warp {
  // What a handler works on.
  std::array<std::byte*, 3> banks{};
  LaneMask active = 0;
  bool watched = false;  // an observer wants to hear of every step
  Frame* frame = nullptr;

  Core* core = nullptr;
  Shortcut* shortcuts = nullptr;  // the core's
  Block* block = nullptr;
  unsigned index = 0;
  LaneMask live = 0;  // lanes that have not exited
  bool started = false;
  std::vector<Path> paths;        // all but the running one
  std::uint64_t moved_bytes = 0;  // as Core::moved_bytes
  Exchange exchange;
  std::array<Row, 2> scratch;  // a result of which only some lanes are kept

  // A loop that reads the same flags and finds the same values twice in a row is waiting.
  std::uint64_t polled = 0;
  std::uint64_t polled_before = 0;
  std::uint32_t polling_rounds = 0;

  template <class T>
  T* at(const Operand& operand) const {
    return reinterpret_cast<T*>(banks[operand.bank] + operand.offset);
  }
  std::uint64_t value(const Operand& operand, unsigned lane) const {
    return operand.bytes == 8 ? at<std::uint64_t>(operand)[lane] : at<std::uint32_t>(operand)[lane];
  }
  void set_value(const Operand& operand, unsigned lane, std::uint64_t bits) const {
    if (operand.bytes == 8) at<std::uint64_t>(operand)[lane] = bits;
    if (operand.bytes == 4) at<std::uint32_t>(operand)[lane] = static_cast<std::uint32_t>(bits);
  }
  LaneMask lanes_true(const Operand& predicate) const {
    return true_lanes(at<std::uint32_t>(predicate));
  }
  bool others_wait() const { return active != live; }
  unsigned thread(unsigned lane) const { return index * kLanes + lane; }
  void poll(std::uint64_t seen) { polled = (polled ^ seen) * 0x9e3779b97f4a7c15 + 1; }

  void enter(Frame& entered, LaneMask lanes) {
    frame = &entered;
    banks[Operand::kRegisters] = entered.registers();
    active = lanes;
  }
};

// Runs until every lane has exited or waits. False when no lane could run.
bool run_warp(Warp& warp);
// Makes lanes ready, joined with any others that are about to do the same.
void add_path(Warp& warp, Frame& frame, LaneMask lanes, const Edge& edge);

// The active lanes call, return, or exit.
void start_kernel(Warp& warp);
[[gnu::noinline]] void call_function(Warp& warp, const Segment& call_site);
[[gnu::noinline]] void return_from_function(Warp& warp);
[[gnu::noinline]] void exit_threads(Warp& warp);

[[gnu::noinline]] void jump_by_table(Warp& warp, const Segment& segment);

// Completes the collectives whose members have all arrived or, if `forced`, all of them.
bool complete_collectives(Warp& warp, bool forced);

}  // namespace warplab::emulator
