#include "emulator/observers/thread_order.hpp"

#include <algorithm>

#include "emulator/execution/block.hpp"

namespace warplab::emulator {

void History::forget_launch() {
  turns_.clear();
  if (!fences_.empty()) fences_ = {};
}

Clock History::switch_to(std::uint64_t block) {
  if (turns_.empty() || turns_.back().block != block) turns_.push_back({tick(), block});
  return turns_.back().start;
}

std::uint64_t History::block_at(Clock time) const {
  if (time >= turns_.back().start) return turns_.back().block;
  const auto after = std::partition_point(turns_.begin() + 1, turns_.end(),
                                          [&](const Turn& turn) { return turn.start <= time; });
  return std::prev(after)->block;
}

void History::sync_lanes(BlockOrder& block, const Warp& warp, LaneMask lanes) {
  WarpOrder& order = block.warps[warp.index];
  order.partly_synced = tick();
  order.fenced = 0;
  if ((warp.live & ~lanes) == 0) {
    order.synced = clock_;
    return;
  }
  // What is left from earlier blocks is older than any access of this one.
  order.lanes_synced.resize(kLanes);
  Lanes<Clock> known{};
  for_each_lane(lanes, [&](unsigned member) {
    for (unsigned i = 0; i < kLanes; ++i)
      known[i] = std::max(known[i], order.lanes_synced[member][i]);
  });
  for_each_lane(lanes, [&](unsigned member) { known[member] = clock_; });
  for_each_lane(lanes, [&](unsigned member) { order.lanes_synced[member] = known; });
}

void History::fence(BlockOrder& block, const Warp& warp, bool device_wide) {
  std::vector<Fence>& fences = fences_[warp.block->index];
  const Fence added{clock_ + 1,  block.warps[warp.index].partly_synced, block.barrier,
                    warp.active, static_cast<std::uint8_t>(warp.index), device_wide};
  // A loop that waits and fences would otherwise fill memory.
  const bool repeated = !fences.empty() && (warp.active & ~block.warps[warp.index].fenced) == 0 &&
                        fences.back().block_synced == added.block_synced &&
                        fences.back().device_wide;
  if (repeated) return;
  tick();
  fences.push_back(added);
  if (device_wide) block.warps[warp.index].fenced |= warp.active;
}

bool History::is_published(Record earlier, std::uint64_t block, Clock by, bool device_wide) const {
  const Clock time = record::clock_of(earlier);
  const unsigned thread = record::thread_of(earlier);
  const auto found = fences_.find(block);
  if (found == fences_.end()) return false;
  const std::vector<Fence>& fences = found->second;
  auto fence = std::partition_point(fences.begin(), fences.end(),
                                    [&](const Fence& older) { return older.time <= time; });
  for (; fence != fences.end() && fence->time <= by; ++fence) {
    if (device_wide && !fence->device_wide) continue;
    if (time < fence->block_synced) return true;
    if (fence->warp != thread / kLanes) continue;
    if (has_lane(fence->lanes, thread % kLanes) || time < fence->warp_synced) return true;
  }
  return false;
}

bool History::is_ordered(Record earlier, const BlockOrder& block, const Warp& warp, unsigned lane,
                         bool in_shared_memory) const {
  const Clock time = record::clock_of(earlier);
  const unsigned thread = record::thread_of(earlier);
  const WarpOrder& order = block.warps[warp.index];
  const std::uint64_t origin = in_shared_memory ? warp.block->index : block_at(time);
  const bool same_block = origin == warp.block->index;
  if (same_block && time < block.barrier) return true;
  if (same_block && thread / kLanes == warp.index) {
    if (thread == warp.thread(lane) && (earlier & record::kSeveral) == 0) return true;
    if (time < order.synced) return true;
    if (!order.lanes_synced.empty() && time < order.lanes_synced[lane][thread % kLanes])
      return true;
  }
  const Clock acquired = std::max(order.acquired, same_block ? order.acquired_in_block : 0);
  if (time > acquired) return false;
  // A thread that has seen a flag may go on to use the flag itself plainly, as to reset it.
  return (earlier & record::kStrong) != 0 || is_published(earlier, origin, acquired, !same_block);
}

}  // namespace warplab::emulator
