#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "emulator/execution/region.hpp"
#include "emulator/execution/warp.hpp"

namespace warplab::emulator {

// Instruction::mode of a barrier. Its operands are the number, the thread count and the vote.
struct BarrierMode {
  enum : std::uint32_t { kSync, kArrive, kCount, kAll, kAny, kKindBits = 7, kAligned = 8 };
};

// A thread block with its shared memory. One object serves many blocks, one after another.
class Block {
 public:
  explicit Block(Worker& worker) : worker_(worker) {}

  void start(std::uint64_t linear_index);
  // A block that seems to wait for another can be run again later.
  enum Outcome : std::uint8_t { kFinished, kWaitsAfterProgress, kOnlyWaits };
  Outcome run();

  [[gnu::noinline]] void arrive(Warp& warp, const Instruction& barrier, const Edge& next);
  void note_exits(const Warp& warp);
  [[noreturn]] void give_up_waiting();

  std::uint64_t index = 0;
  std::array<std::uint32_t, 3> position{};
  std::uint64_t work = 0;
  std::uint64_t skipped_cycles = 0;  // time that passed with no work done
  bool progressed = false;           // something happened that a waiting thread could see
  BlockOrder order;
  SharedLeap leap;
  std::vector<Region> shared;                              // by slot
  std::unordered_map<std::uint64_t, Taint> shared_taints;  // by word

 private:
  struct Barrier {
    const Instruction* instruction = nullptr;  // where the first thread arrived
    unsigned first_thread = 0;
    unsigned threads = 0;
    unsigned votes = 0;
    unsigned expected = 0;  // 0 for the whole block
    std::array<LaneMask, 32> lanes{};
  };

  struct Exit {
    const Instruction* last_step;
    unsigned thread;
  };

  void prepare();
  void check_exits(const Barrier& barrier);
  void release_if_complete(unsigned number);
  bool wake_yielded();
  void break_deadlock();

  Worker& worker_;
  std::uint64_t prepared_for_ = 0;
  std::vector<Warp> warps_;
  unsigned live_threads_ = 0;
  std::array<Barrier, 16> barriers_;
  std::uint32_t barriers_in_use_ = 0;
  std::vector<Exit> exits_;  // since the last barrier
  std::vector<std::byte> shared_data_;
  std::vector<ByteMask> shared_set_;
  std::vector<Page> shared_pages_;
  PagePool shared_records_;
};

}  // namespace warplab::emulator
