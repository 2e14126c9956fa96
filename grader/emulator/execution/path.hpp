// The innermost loop: one path of a warp, from segment to segment. `Heard` is a kind of Observers.
#pragma once

#include "emulator/execution/core.hpp"

namespace warplab::emulator {

inline LaneMask passing_guard(Warp& warp, const Instruction& instruction) {
  if (!instruction.guard) return warp.active;
  if (warp.watched) warp.core->tell(Deciding{warp, instruction, instruction.guard});
  const LaneMask lanes = warp.lanes_true(instruction.guard);
  return warp.active & (instruction.guard_negated ? ~lanes : lanes);
}

template <class Heard>
[[gnu::noinline]] void execute_carefully(Warp& warp, const Instruction& instruction) {
  const LaneMask lanes = std::exchange(warp.active, passing_guard(warp, instruction));
  if (warp.active != 0) {
    if (warp.watched) observers_of<Heard>(warp).tell(Stepping{warp, instruction});
    instruction.execute(warp, instruction);
  }
  warp.active = lanes;
}

inline bool is_spinning(Warp& warp) {
  constexpr std::uint32_t kLongestPolling = 1024;
  if (warp.polled == 0) return false;
  const bool repeated = warp.polled == warp.polled_before;
  warp.polled_before = std::exchange(warp.polled, 0);
  return repeated || ++warp.polling_rounds % kLongestPolling == 0;
}

// False when the lanes must wait for others.
template <class Heard>
bool meet(Warp& warp, const Instruction& instruction) {
  Exchange& exchange = warp.exchange;
  const auto* members = warp.at<LaneMask>(instruction.in[0]);
  copy_lanes(exchange.members.data(), members, warp.active);
  if (const Operand& offered = instruction.in[1]; offered.bytes == 8) {
    copy_lanes(exchange.values.data(), warp.at<std::uint64_t>(offered), warp.active);
  } else if (offered) {
    Lanes<std::uint64_t> wide;
    std::copy_n(warp.at<std::uint32_t>(offered), kLanes, wide.begin());
    copy_lanes(exchange.values.data(), wide.data(), warp.active);
  }
  observers_of<Heard>(warp).tell(CollectiveReached{warp, instruction});
  const LaneMask absent = warp.live & ~warp.active;
  if (absent != 0 && (lanes_where([&](unsigned lane) { return (members[lane] & absent) != 0; }) &
                      warp.active) != 0) {
    return false;
  }
  exchange.present = warp.active;
  instruction.execute(warp, instruction);
  observers_of<Heard>(warp).tell(CollectiveDone{warp, instruction});
  return true;
}

// The edge on which the active lanes go on together, or null when they have been dealt with.
template <class Heard>
const Edge* follow_control(Warp& warp, Heard& observers, const Segment& segment,
                           const Instruction& instruction, std::uint32_t index) {
  if (instruction.guard) observers.tell(Branching{warp, instruction});
  const LaneMask lanes = passing_guard(warp, instruction);
  if (lanes == 0) return &segment.next;
  const bool splits = lanes != warp.active;
  if (!splits && segment.control == Control::kBranch) return segment.targets.data();
  if (splits) add_path(warp, *warp.frame, warp.active & ~lanes, segment.next);
  warp.active = lanes;
  switch (segment.control) {
    case Control::kBranch:
      observers.tell(Diverged{index});
      add_path(warp, *warp.frame, lanes, segment.targets[0]);
      break;
    case Control::kJumpTable:
      jump_by_table(warp, segment);
      break;
    case Control::kCall:
      call_function(warp, segment);
      break;
    case Control::kReturn:
      return_from_function(warp);
      break;
    case Control::kBarrier:
      warp.block->arrive(warp, instruction, segment.next);
      break;
    case Control::kCollective:
      if (!meet<Heard>(warp, instruction)) {
        warp.paths.push_back(
            {warp.frame, lanes, segment.next, Path::kAtCollective, 0, &instruction});
      } else if (splits) {
        add_path(warp, *warp.frame, lanes, segment.next);
      } else {
        return &segment.next;
      }
      break;
    default:
      exit_threads(warp);
  }
  return nullptr;
}

// Does at most `most` runs of the chain, and returns how many.
template <class Heard>
std::int64_t run_chain(Warp& warp, Heard& observers, const HotSegments::Chain* chain,
                       std::uint32_t rival_rank, std::int64_t most) {
  if (chain == nullptr || chain->highest_rank >= rival_rank || warp.block->is_followed) return 0;
  std::byte* registers = warp.banks[Operand::kRegisters];
  std::int64_t runs = 0;
  while (runs < most && chain->run(warp, registers)) ++runs;
  if (runs == 0) return 0;
  observers.tell(SegmentsRan{chain->later, static_cast<std::uint64_t>(runs)});
  warp.block->work += runs * chain->work;
  if (chain->last_load != nullptr) observers.tell(LoadedQuietly{warp, *chain->last_load});
  if (chain->last_branch != nullptr) observers.tell(Branching{warp, *chain->last_branch});
  return runs;
}

// A loop of few trips, or whose branches vary, is not worth the tries.
template <class Heard>
void run_loop(Warp& warp, Heard& observers, HotSegments::Entry& entry, std::uint32_t rival_rank) {
  constexpr std::int64_t kMostTrips = 256;  // between two looks for a hang
  constexpr std::int64_t kTripsOfATry = 8;
  entry.gain_of_loop +=
      run_chain(warp, observers, entry.loop, rival_rank, kMostTrips) - kTripsOfATry;
  if (entry.gain_of_loop < -kMostTrips) entry.loop = nullptr;
}

// Runs the active lanes until they reach `rival_rank`, where another path has its turn.
template <class Heard>
void run_path(Warp& warp, std::uint32_t start, std::uint32_t rival_rank) {
  Core& core = *warp.core;
  const Instruction* code = core.program->code.data();
  const Segment* segments = core.program->segments.data();
  std::byte* registers = warp.frame->registers();
  HotSegments::Entry* entries = core.hot_segments.entries(warp.others_wait());
  Heard& observers = observers_of<Heard>(warp);
  std::uint64_t& work = warp.block->work;
  constexpr std::uint32_t kPathWork = 4;
  work += kPathWork;
  for (std::uint32_t index = start;;) {
    observers.tell(SegmentStarted{warp, index, segments[index]});
    work += segments[index].work;
    const Instruction* watched = nullptr;
    if (warp.watched) [[unlikely]] {
      watched = code + segments[index].first;
    } else {
      HotSegments::Entry& entry = entries[index];
      if (--entry.runs_left < 0) core.hot_segments.compile(warp, index);
      if (entry.loop != nullptr && !warp.block->is_followed)
        run_loop(warp, observers, entry, rival_rank);
      if (run_chain(warp, observers, entry.chain, rival_rank, 1) != 0) {
        index = entry.chain->later.back();
      } else {
        watched = entry.steps->run(entry.steps, registers, warp);
        if (entry.last_load != nullptr && watched == nullptr)
          observers.tell(LoadedQuietly{warp, *entry.last_load});
      }
    }
    const Segment& segment = segments[index];
    const Instruction* last = code + segment.end;
    for (; watched != nullptr && watched != last; ++watched)
      execute_carefully<Heard>(warp, *watched);
    const Edge* edge = segment.control == Control::kNone
                           ? &segment.next
                           : follow_control(warp, observers, segment, *last, index);
    entries[index].last_taken = edge;
    if (edge == nullptr) return;
    if (edge->backward) {
      warp.block->watch_for_hang(warp, code[segment.past_control() - 1]);
      if (core.launch->finds_overflow) watch_loop(warp, *edge);
      if (is_spinning(warp)) {
        const Instruction* loop = code + segment.past_control() - 1;
        warp.paths.push_back({warp.frame, warp.active, *edge, Path::kYielded, 0, loop});
        return;
      }
    }
    if (edge->rank >= rival_rank) return add_path(warp, *warp.frame, warp.active, *edge);
    index = edge->segment;
  }
}

}  // namespace warplab::emulator
