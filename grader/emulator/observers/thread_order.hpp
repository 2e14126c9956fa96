// Which earlier accesses are sure to have happened before a thread's next one.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "emulator/observers/records.hpp"
#include "emulator/program/lanes.hpp"

namespace warplab::emulator {

struct Warp;

struct WarpOrder {
  Clock synced = 0;         // the latest __syncwarp of all lanes
  Clock partly_synced = 0;  // the latest of any lanes
  // [a][b]: lane b's accesses before this time are ordered before lane a's next.
  std::vector<Lanes<Clock>> lanes_synced;
  Clock acquired = 0;  // when the newest flag that the warp has seen was written
  Clock acquired_in_block = 0;
  LaneMask fenced = 0;  // lanes with no plain access since their last device-wide fence

  void reset() {
    synced = partly_synced = acquired = acquired_in_block = 0;
    fenced = 0;
  }
};

struct BlockOrder {
  Clock barrier = 0;   // the latest, or the block's start
  Clock resumed = 0;   // every later access is this block's
  Clock acquired = 0;  // by any warp, before the latest barrier
  std::vector<WarpOrder> warps;
};

class History {
 public:
  Clock now() const { return clock_; }
  Clock tick() { return ++clock_; }
  bool is_running_out() const { return clock_ > Clock{1} << 31; }
  void forget_launch();

  Clock switch_to(std::uint64_t block);
  std::uint64_t block_at(Clock time) const;

  // `block` is that of the warp.
  void sync_lanes(BlockOrder& block, const Warp& warp, LaneMask lanes);
  void fence(BlockOrder& block, const Warp& warp, bool device_wide);
  bool is_ordered(Record earlier, const BlockOrder& block, const Warp& warp, unsigned lane,
                  bool in_shared_memory) const;

 private:
  struct Turn {
    Clock start;
    std::uint64_t block;
  };
  // It publishes its own lanes' accesses, and those that a barrier ordered before it.
  struct Fence {
    Clock time;
    Clock warp_synced;
    Clock block_synced;
    LaneMask lanes;
    std::uint8_t warp;
    bool device_wide;
  };

  bool is_published(Record earlier, std::uint64_t block, Clock by, bool device_wide) const;

  Clock clock_ = 0;
  std::vector<Turn> turns_;
  std::unordered_map<std::uint64_t, std::vector<Fence>> fences_;  // by block
};

}  // namespace warplab::emulator
