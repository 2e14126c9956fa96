#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "emulator/execution/long_work.hpp"
#include "emulator/execution/region.hpp"
#include "emulator/execution/warp.hpp"

namespace warplab::emulator {

// Instruction::mode of a barrier. Its operands are the number, the thread count and the vote.
struct BarrierMode {
  enum : std::uint32_t { kSync, kArrive, kCount, kAll, kAny, kKindBits = 7, kAligned = 8 };
};

struct Barrier {
  const Instruction* instruction = nullptr;  // where the first thread arrived
  unsigned first_thread = 0;
  unsigned threads = 0;
  unsigned votes = 0;
  unsigned expected = 0;               // 0 for the whole block
  std::array<LaneMask, 32> lanes{};    // that have arrived, by warp
  std::array<LaneMask, 32> waiting{};  // those of them that have not gone on
};

// A thread block with its shared memory. One object serves many blocks, one after another.
class Block {
 public:
  explicit Block(Core& core) : core_(core) {}

  void start(std::uint64_t linear_index);
  // A block that seems to wait for another can be run again later.
  enum Outcome : std::uint8_t { kFinished, kWaitsAfterProgress, kOnlyWaits };
  Outcome run();

  [[gnu::noinline]] void arrive(Warp& warp, const Instruction& barrier, const Edge& next);
  void note_exits(Warp& warp);
  [[noreturn]] void give_up_waiting();

  // To be called wherever a warp could go on for ever.
  void watch_for_hang(Warp& warp, const Instruction& instruction) {
    if (work > long_work_.next_review) long_work_.review(warp, instruction);
  }

  std::span<Warp> warps() { return warps_; }
  std::size_t shared_bytes() const { return shared_data_.size(); }

  std::uint32_t slot = 0;
  std::uint64_t index = 0;
  std::array<std::uint32_t, 3> position{};
  std::uint64_t work = 0;
  std::uint64_t skipped_cycles = 0;   // time that passed with no work done
  bool progressed = false;            // something happened that a waiting thread could see
  bool is_followed = false;           // an observer wants to hear of each segment
  std::uint64_t barriers_passed = 0;  // by the whole block
  SharedLeap leap;
  std::vector<Region> shared;  // by place in the shared window

 private:
  void prepare();
  void end_quiet();
  void release_if_complete(unsigned number);
  bool wake_yielded();
  void break_deadlock();

  Core& core_;
  LongWork long_work_;
  std::uint64_t prepared_for_ = 0;
  std::vector<Warp> warps_;
  unsigned live_threads_ = 0;
  std::array<Barrier, 16> barriers_;
  std::uint32_t barriers_in_use_ = 0;
  std::vector<std::byte> shared_data_;
};

}  // namespace warplab::emulator
