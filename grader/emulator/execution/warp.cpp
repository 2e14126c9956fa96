#include "emulator/execution/warp.hpp"

#include <algorithm>

#include "emulator/checks/reports.hpp"
#include "emulator/checks/unset.hpp"
#include "emulator/execution/block.hpp"
#include "emulator/execution/worker.hpp"

namespace warplab::emulator {
namespace {

constexpr std::uint32_t kLongestPolling = 1024;
constexpr std::uint32_t kPathWork = 4;

LaneMask passing_guard(Warp& warp, const Instruction& instruction) {
  if (!instruction.guard) return warp.active;
  if (warp.tainted) check_decision(warp, instruction, instruction.guard);
  const LaneMask lanes = warp.lanes_true(instruction.guard);
  return warp.active & (instruction.guard_negated ? ~lanes : lanes);
}

[[gnu::noinline]] void execute_carefully(Warp& warp, const Instruction& instruction) {
  const LaneMask lanes = std::exchange(warp.active, passing_guard(warp, instruction));
  if (warp.active != 0) {
    if (warp.tainted) pass_taint(warp, instruction);
    instruction.execute(warp, instruction);
  }
  warp.active = lanes;
}

void count_run(Warp& warp, const Segment& segment, SegmentTally& tally) {
  ++tally.runs;
  const bool stalls = segment.load_waits != 0 || (segment.uses_earlier_load && warp.load_in_flight);
  if (stalls) tally.load_waits += std::max(segment.load_waits, 1U);
  warp.load_in_flight = segment.leaves_load_in_flight || (warp.load_in_flight && !stalls);
}

bool is_spinning(Warp& warp) {
  if (warp.polled == 0) return false;
  const bool repeated = warp.polled == warp.polled_before;
  warp.polled_before = std::exchange(warp.polled, 0);
  return repeated || ++warp.polling_rounds % kLongestPolling == 0;
}

// False when the lanes must wait for others.
bool arrive_at_collective(Warp& warp, const Instruction& instruction) {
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
  if (warp.tainted) offer_taint(warp, instruction);
  const LaneMask absent = warp.live & ~warp.active;
  if (absent != 0 && (lanes_where([&](unsigned lane) { return (members[lane] & absent) != 0; }) &
                      warp.active) != 0) {
    return false;
  }
  exchange.present = warp.active;
  instruction.execute(warp, instruction);
  return true;
}

[[gnu::noinline]] void jump_by_table(Warp& warp, const Segment& segment,
                                     const Instruction& instruction) {
  if (warp.tainted) check_decision(warp, instruction, instruction.in[0]);
  for_each_lane(warp.active, [&](unsigned lane) {
    const std::uint64_t choice = warp.value(instruction.in[0], lane);
    if (choice >= segment.targets.size()) report_bad_jump(warp, instruction, lane);
    add_path(warp, *warp.frame, kLaneBit[lane], segment.targets[choice]);
  });
}

// The edge on which the active lanes go on together, or null when they have been dealt with.
const Edge* follow_control(Warp& warp, const Segment& segment, const Instruction& instruction,
                           SegmentTally& tally) {
  if (instruction.guard) {
    warp.last_step = &instruction;
    warp.last_step_lanes = warp.active;
  }
  const LaneMask lanes = passing_guard(warp, instruction);
  if (lanes == 0) return &segment.next;
  const bool splits = lanes != warp.active;
  if (!splits && segment.control == Control::kBranch) return segment.targets.data();
  if (splits) add_path(warp, *warp.frame, warp.active & ~lanes, segment.next);
  warp.active = lanes;
  switch (segment.control) {
    case Control::kBranch:
      ++tally.divergent;
      add_path(warp, *warp.frame, lanes, segment.targets[0]);
      break;
    case Control::kJumpTable:
      jump_by_table(warp, segment, instruction);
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
      if (!arrive_at_collective(warp, instruction)) {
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

// Runs the active lanes until they reach `rival_rank`, where another path has its turn.
void run_path(Warp& warp, std::uint32_t start, std::uint32_t rival_rank) {
  Worker& worker = *warp.worker;
  const Instruction* code = worker.program->code.data();
  const Segment* segments = worker.program->segments.data();
  SegmentTally* tallies = worker.tally.segments.data();
  std::uint64_t& work = warp.block->work;
  const std::uint64_t work_limit = worker.launch->work_limit;
  work += kPathWork;
  for (std::uint32_t index = start;;) {
    const Segment& segment = segments[index];
    const Instruction* last = code + segment.end;
    count_run(warp, segment, tallies[index]);
    work += segment.work;
    for (const Instruction* instruction = code + segment.first; instruction != last;
         ++instruction) {
      if (warp.tainted || instruction->guard) [[unlikely]] {
        execute_carefully(warp, *instruction);
      } else {
        instruction->execute(warp, *instruction);
      }
    }
    const Edge* edge = segment.control == Control::kNone
                           ? &segment.next
                           : follow_control(warp, segment, *last, tallies[index]);
    if (edge == nullptr) return;
    if (edge->backward) {
      if (work > work_limit) report_hang(warp, code[segment.past_control() - 1]);
      if (worker.launch->finds_overflow) watch_loop(warp, *edge);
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

bool runs_before(const Path& path, const Path& other) {
  if (path.frame->depth != other.frame->depth) return path.frame->depth > other.frame->depth;
  return path.edge.rank < other.edge.rank;
}

// The waiting lanes that name the same members as `lane` does, if none of those is missing.
LaneMask complete_group(const Warp& warp, LaneMask waiting, unsigned lane) {
  const Lanes<LaneMask>& members = warp.exchange.members;
  const LaneMask group =
      waiting & lanes_where([&](unsigned other) { return members[other] == members[lane]; });
  return (members[lane] & warp.live & ~group) == 0 ? group : 0;
}

}  // namespace

[[gnu::noinline]] void add_path(Warp& warp, Frame& frame, LaneMask lanes, const Edge& edge) {
  for (Path& path : warp.paths) {
    if (path.state == Path::kReady && path.frame == &frame && path.edge.rank == edge.rank) {
      path.lanes |= lanes;
      return;
    }
  }
  warp.paths.push_back({&frame, lanes, edge});
}

bool complete_collectives(Warp& warp, bool forced) {
  LaneMask waiting = 0;
  for (const Path& path : warp.paths) waiting |= path.state == Path::kAtCollective ? path.lanes : 0;
  LaneMask complete = forced ? waiting : 0;
  for_each_lane(waiting, [&](unsigned lane) {
    if (!has_lane(complete, lane)) complete |= complete_group(warp, waiting, lane);
  });
  if (complete == 0) return false;
  warp.exchange.present = complete;
  for (std::size_t i = warp.paths.size(); i-- > 0;) {
    const Path path = warp.paths[i];
    if (path.state != Path::kAtCollective || (path.lanes & complete) == 0) continue;
    if ((warp.paths[i].lanes &= ~complete) == 0) warp.paths.erase(warp.paths.begin() + i);
    warp.enter(*path.frame, path.lanes & complete);
    path.waits_at->execute(warp, *path.waits_at);
    add_path(warp, *path.frame, warp.active, path.edge);
  }
  return true;
}

bool run_warp(Warp& warp) {
  static const auto run = vectorized<run_path>();
  if (!warp.started) start_kernel(warp);
  std::vector<Path>& paths = warp.paths;
  for (bool ran = false;; ran = true) {
    complete_collectives(warp, false);
    auto next = paths.end();
    for (auto path = paths.begin(); path != paths.end(); ++path) {
      if (path->state == Path::kReady && (next == paths.end() || runs_before(*path, *next)))
        next = path;
    }
    if (next == paths.end()) return ran;
    const Path chosen = *next;
    paths.erase(next);
    std::uint32_t rival_rank = UINT32_MAX;
    for (const Path& path : paths) {
      if (path.state != Path::kReady || path.frame != chosen.frame) continue;
      rival_rank = std::min(rival_rank, path.edge.rank);
    }
    warp.enter(*chosen.frame, chosen.lanes);
    run(warp, chosen.edge.segment, rival_rank);
  }
}

}  // namespace warplab::emulator
