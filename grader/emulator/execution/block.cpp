#include "emulator/execution/block.hpp"

#include <algorithm>

#include "emulator/execution/core.hpp"

namespace warplab::emulator {
namespace {

// Rounds in which threads wait, before other blocks get a turn: soon if nothing happens.
constexpr unsigned kIdleRounds = 2;
constexpr unsigned kBusyRounds = 256;
constexpr std::uint64_t kYieldWork = 16;

void wake(Warp& warp, std::size_t waiting) {
  const Path path = warp.paths[waiting];
  warp.paths[waiting].state = Path::kReady;
  if (warp.paths.size() == 1) return;
  warp.paths.erase(warp.paths.begin() + waiting);
  add_path(warp, *path.frame, path.lanes, path.edge);
}

}  // namespace

void Block::prepare() {
  prepared_for_ = core_.launch_number;
  const Program& program = *core_.program;
  const std::size_t dynamic_bytes = core_.launch->dynamic_shared_bytes;
  const std::size_t bytes = program.shared[0].offset + dynamic_bytes;
  shared_data_.resize(bytes);
  shared.clear();
  for (const Placed& variable : program.shared) {
    Region& region = shared.emplace_back();
    region.space = Space::kShared;
    region.begin = kSharedWindow.base + slot_start(shared.size() - 1);
    region.size = shared.size() == 1 ? dynamic_bytes : variable.size;
    region.origin = region.begin - variable.offset;
    region.data = shared_data_.data();
    region.variable = &variable;
    const bool reserved = program.reserved_slot != 0 && shared.size() - 1 == program.reserved_slot;
    region.slot = reserved ? Region::kUnobserved : Region::kSharedMemory;
  }
  warps_.resize(round_up(core_.threads_per_block, kLanes) / kLanes);
}

void Block::start(std::uint64_t linear_index) {
  if (prepared_for_ != core_.launch_number) prepare();
  index = linear_index;
  position = position_in(core_.launch->grid, index);
  work = skipped_cycles = barriers_passed = 0;
  leap = {};
  is_followed = false;
  long_work_.start(*core_.launch);
  live_threads_ = core_.threads_per_block;
  for_each_lane(std::exchange(barriers_in_use_, 0), [&](unsigned i) { barriers_[i] = {}; });
  std::fill(shared_data_.begin(), shared_data_.end(), std::byte{});
  for (unsigned i = 0; i < warps_.size(); ++i) {
    Warp& warp = warps_[i];
    warp.banks[Operand::kConstants] = core_.constants();
    warp.core = &core_;
    warp.shortcuts = core_.shortcuts.data();
    warp.block = this;
    warp.index = i;
    warp.live = lowest_lanes(std::min(kLanes, live_threads_ - i * kLanes));
    warp.started = warp.watched = false;
    warp.paths.clear();
    warp.polled = warp.polled_before = warp.polling_rounds = 0;
  }
  end_quiet();
  core_.tell(BlockStarted{*this});
}

void Block::end_quiet() {
  for (const Region& region : shared) region.end_quiet();
}

Block::Outcome Block::run() {
  Outcome outcome = kOnlyWaits;
  core_.tell(BlockRuns{*this});
  const std::size_t first = core_.shuffle(index) % warps_.size();
  for (unsigned idle_rounds = 0, rounds = 0; idle_rounds < kIdleRounds && rounds < kBusyRounds;) {
    progressed = false;
    bool ran = false;
    for (std::size_t i = 0, next = first; i < warps_.size(); ++i, ++next) {
      if (next == warps_.size()) next = 0;
      if (warps_[next].live != 0 && run_warp(warps_[next])) ran = true;
    }
    if (live_threads_ == 0) return kFinished;
    if (progressed) outcome = kWaitsAfterProgress;
    if (wake_yielded()) {
      ++rounds;
      idle_rounds = progressed ? 0 : idle_rounds + 1;
    } else if (!ran) {
      break_deadlock();
    }
  }
  end_quiet();  // or the next block would take shortcuts to this one's memory
  return outcome;
}

bool Block::wake_yielded() {
  bool any = false;
  for (Warp& warp : warps_) {
    for (std::size_t i = warp.paths.size(); i-- > 0;) {
      if (warp.paths[i].state != Path::kYielded) continue;
      wake(warp, i);
      work += kYieldWork;
      any = true;
    }
  }
  return any;
}

// The loop that the block waits in reports the hang when it next goes round.
void Block::give_up_waiting() {
  long_work_.give_up();
  while (run() != kFinished) {
  }
  throw Stop{Fault::kHang};
}

void Block::break_deadlock() {
  for (const Path::State state : {Path::kAtCollective, Path::kAtBarrier}) {
    for (Warp& warp : warps_) {
      for (const Path& path : warp.paths) {
        if (path.state != state) continue;
        warp.enter(*path.frame, path.lanes);
        if (state == Path::kAtBarrier)
          end_launch_with({Problem::kStuckBarrier, warp, *path.waits_at});
        core_.tell(Problem{Problem::kMissingMembers, warp, *path.waits_at});
        complete_collectives(warp, true);
        return;
      }
    }
  }
}

void Block::arrive(Warp& warp, const Instruction& instruction, const Edge& next) {
  const unsigned lane = first_lane(warp.active);
  const unsigned number = warp.value(instruction.in[0], lane) % barriers_.size();
  watch_for_hang(warp, instruction);
  Barrier& barrier = barriers_[number];
  if (barrier.threads == 0) {
    barriers_in_use_ |= 1U << number;
    barrier.instruction = &instruction;
    barrier.first_thread = warp.thread(lane);
    barrier.expected = instruction.in[1] ? warp.value(instruction.in[1], lane) : 0;
  }
  barrier.threads += std::popcount(warp.active);
  barrier.lanes[warp.index] |= warp.active;
  if (instruction.in[2])
    barrier.votes += std::popcount(warp.active & warp.lanes_true(instruction.in[2]));
  core_.tell(BarrierReached{warp, instruction, barrier});
  if ((instruction.mode & BarrierMode::kKindBits) == BarrierMode::kArrive) {
    add_path(warp, *warp.frame, warp.active, next);
  } else {
    barrier.waiting[warp.index] |= warp.active;
    warp.paths.push_back({warp.frame, warp.active, next, Path::kAtBarrier,
                          static_cast<std::uint8_t>(number), &instruction});
  }
  if (barrier.threads >= live_threads_ || barrier.expected != 0) release_if_complete(number);
}

void Block::note_exits(Warp& warp) {
  core_.tell(ThreadsExit{warp});
  live_threads_ -= std::popcount(warp.active);
  progressed = true;
  for_each_lane(barriers_in_use_, [&](unsigned number) { release_if_complete(number); });
}

void Block::release_if_complete(unsigned number) {
  Barrier& barrier = barriers_[number];
  const bool whole_block = barrier.threads >= live_threads_;
  if (!whole_block) {
    if (barrier.expected == 0) return;
    unsigned arrived = 0;
    for (const Warp& warp : warps_) {
      const LaneMask lanes = barrier.lanes[warp.index];
      if (lanes != 0 && (warp.live & ~lanes) == 0) arrived += kLanes;
    }
    if (arrived < barrier.expected) return;
  }
  if (barrier.expected == 0) ++barriers_passed;
  end_quiet();
  core_.tell(BarrierReleased{*this, barrier});
  for (Warp& warp : warps_) {
    for (std::size_t i = warp.paths.size(); i-- > 0;) {
      const Path path = warp.paths[i];
      if (path.state != Path::kAtBarrier || path.barrier != number) continue;
      wake(warp, i);
      if (!path.waits_at->out[0]) continue;
      const unsigned kind = path.waits_at->mode & BarrierMode::kKindBits;
      unsigned result = barrier.votes;
      if (kind == BarrierMode::kAll) result = barrier.votes == barrier.threads ? 1 : 0;
      if (kind == BarrierMode::kAny) result = barrier.votes != 0 ? 1 : 0;
      auto* lanes =
          reinterpret_cast<unsigned*>(path.frame->registers() + path.waits_at->out[0].offset);
      for_each_lane(path.lanes, [&](unsigned lane) { lanes[lane] = result; });
    }
  }
  barrier = {};
  barriers_in_use_ &= ~(1U << number);
}

}  // namespace warplab::emulator
