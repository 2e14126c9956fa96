#include "emulator/execution/block.hpp"

#include <algorithm>

#include "emulator/checks/reports.hpp"
#include "emulator/checks/skipped_barriers.hpp"
#include "emulator/execution/worker.hpp"

namespace warplab::emulator {
namespace {

// Rounds in which threads wait, before other blocks get a turn: soon if nothing happens.
constexpr unsigned kIdleRounds = 2;
constexpr unsigned kBusyRounds = 256;
constexpr std::uint64_t kYieldWork = 16;

}  // namespace

void Block::prepare() {
  prepared_for_ = worker_.launch_number;
  const Program& program = *worker_.program;
  const std::size_t dynamic_bytes = worker_.launch->dynamic_shared_bytes;
  const std::size_t bytes = program.shared[0].offset + dynamic_bytes;
  shared_data_.resize(bytes);
  shared_set_.resize(words_in(bytes));
  // Records of earlier blocks stay: they are older than this block, so they race with nothing.
  shared_pages_.resize(std::max(shared_pages_.size(), pages_in(bytes)));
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
    if (reserved) continue;
    region.set = shared_set_.data();
    region.pages = shared_pages_.data();
    region.pool = &shared_records_;
  }
  warps_.resize(round_up(worker_.threads_per_block, kLanes) / kLanes);
}

void Block::start(std::uint64_t linear_index) {
  if (prepared_for_ != worker_.launch_number) prepare();
  index = linear_index;
  position = position_in(worker_.launch->grid, index);
  work = skipped_cycles = 0;
  exits_.clear();
  live_threads_ = worker_.threads_per_block;
  for_each_lane(std::exchange(barriers_in_use_, 0), [&](unsigned i) { barriers_[i] = {}; });
  std::fill(shared_data_.begin(), shared_data_.end(), std::byte{});
  std::fill(shared_set_.begin(), shared_set_.end(), ByteMask{});
  if (!shared_taints.empty()) shared_taints.clear();
  order = {.barrier = worker_.history.tick()};
  for (unsigned i = 0; i < warps_.size(); ++i) {
    Warp& warp = warps_[i];
    warp.banks[Operand::kConstants] = worker_.constants();
    warp.worker = &worker_;
    warp.block = this;
    warp.index = i;
    warp.live = lowest_lanes(std::min(kLanes, live_threads_ - i * kLanes));
    warp.started = warp.tainted = warp.load_in_flight = false;
    warp.paths.clear();
    warp.last_step_lanes = warp.has_stored = 0;
    warp.order.reset();
    warp.exchange.taint.lanes = 0;
    warp.polled = warp.polled_before = warp.polling_rounds = 0;
  }
}

Block::Outcome Block::run() {
  Outcome outcome = kOnlyWaits;
  order.resumed = worker_.history.switch_to(index);
  const std::size_t first = worker_.shuffle(index) % warps_.size();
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
  return outcome;
}

bool Block::wake_yielded() {
  bool any = false;
  for (Warp& warp : warps_) {
    for (std::size_t i = warp.paths.size(); i-- > 0;) {
      if (warp.paths[i].state != Path::kYielded) continue;
      const Path path = warp.paths[i];
      warp.paths.erase(warp.paths.begin() + i);
      add_path(warp, *path.frame, path.lanes, path.edge);
      work += kYieldWork;
      any = true;
    }
  }
  return any;
}

// The loop that the block waits in reports the hang when it next goes round.
void Block::give_up_waiting() {
  work = worker_.launch->work_limit;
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
        if (state == Path::kAtBarrier) report_stuck_barrier(warp, *path.waits_at);
        report_missing_members(warp, *path.waits_at);
        complete_collectives(warp, true);
        return;
      }
    }
  }
}

void Block::arrive(Warp& warp, const Instruction& instruction, const Edge& next) {
  const unsigned lane = first_lane(warp.active);
  const unsigned number = warp.value(instruction.in[0], lane) % barriers_.size();
  if (work > worker_.launch->work_limit) report_hang(warp, instruction);
  Barrier& barrier = barriers_[number];
  if (barrier.threads == 0) {
    barriers_in_use_ |= 1U << number;
    barrier.instruction = &instruction;
    barrier.first_thread = warp.thread(lane);
    barrier.expected = instruction.in[1] ? warp.value(instruction.in[1], lane) : 0;
  } else if (barrier.instruction != &instruction && !instruction.in[1] &&
             (instruction.mode & barrier.instruction->mode & BarrierMode::kAligned) != 0) {
    report_different_barriers(warp, instruction, *barrier.instruction, barrier.first_thread);
  }
  barrier.threads += std::popcount(warp.active);
  barrier.lanes[warp.index] |= warp.active;
  if (instruction.in[2])
    barrier.votes += std::popcount(warp.active & warp.lanes_true(instruction.in[2]));
  // A barrier for some of the warps orders memory as a fence and a flag would.
  if (barrier.expected != 0) worker_.history.fence(warp, false);
  if ((instruction.mode & BarrierMode::kKindBits) == BarrierMode::kArrive) {
    add_path(warp, *warp.frame, warp.active, next);
  } else {
    warp.paths.push_back({warp.frame, warp.active, next, Path::kAtBarrier,
                          static_cast<std::uint8_t>(number), &instruction});
  }
  release_if_complete(number);
}

void Block::check_exits(const Barrier& barrier) {
  const Instruction& instruction = *barrier.instruction;
  if (barrier.expected != 0 || (instruction.mode & BarrierMode::kAligned) == 0) return;
  for (const Exit& exit : exits_) {
    const auto [entry, is_new] = worker_.skips.try_emplace({exit.last_step, &instruction});
    if (is_new) entry->second = comes_after(*worker_.program, *exit.last_step, instruction);
    if (entry->second) {
      report_skipped_barrier(warps_[barrier.first_thread / kLanes], instruction,
                             barrier.first_thread, *exit.last_step, exit.thread);
    }
  }
  exits_.clear();
}

void Block::note_exits(const Warp& warp) {
  const LaneMask worked = warp.active & warp.last_step_lanes;
  if (worked != 0 && (exits_.empty() || exits_.back().last_step != warp.last_step)) {
    exits_.push_back({warp.last_step, warp.thread(first_lane(worked))});
  }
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
  check_exits(barrier);
  const Clock now = worker_.history.tick();
  if (barrier.expected == 0) order.barrier = now;
  for (const Warp& warp : warps_) order.acquired = std::max(order.acquired, warp.order.acquired);
  for (Warp& warp : warps_) {
    for (std::size_t i = warp.paths.size(); i-- > 0;) {
      const Path path = warp.paths[i];
      if (path.state != Path::kAtBarrier || path.barrier != number) continue;
      warp.paths.erase(warp.paths.begin() + i);
      add_path(warp, *path.frame, path.lanes, path.edge);
      warp.order.acquired = order.acquired;
      if (barrier.expected != 0) warp.order.acquired_in_block = now;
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
