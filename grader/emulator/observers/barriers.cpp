#include "emulator/observers/barriers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "emulator/program/control_flow.hpp"

namespace warplab::emulator {
namespace {

constexpr Topic kDivergence = "barrier-divergence";
constexpr std::string_view kDivergenceCause =
    "Every thread of a block must reach the same __syncthreads(): move it out of the "
    "branch, or give the loop the same count in all threads.";

// The compiler merges the store before an early `return` with one after the barrier. What it makes
// of the two has no load, or has a register that each side sets in its own way.
bool may_be_merged(const Program& program, const Function& function, const Instruction& step) {
  const std::uint32_t own = program.segment_of(step);
  std::vector<unsigned> writes(function.lasting_rows);
  const auto writes_of = [&](const Operand& operand) {
    const std::size_t row = operand.offset / sizeof(Row);
    return operand.is_register() && row < writes.size() ? &writes[row] : nullptr;
  };
  const std::uint32_t end = program.segments[function.end_segment - 1].past_control();
  for (std::uint32_t at = program.segments[function.first_segment].first; at < end; ++at) {
    for (const Operand& result : program.code[at].out) {
      if (unsigned* count = writes_of(result)) ++*count;
    }
  }
  bool loads = false;
  for (const Instruction* other = &program.code[program.segments[own].first]; other <= &step;
       ++other) {
    loads = loads || other->access.kind == Access::kLoad;
    for (const Operand& source : other->in) {
      if (const unsigned* count = writes_of(source); count != nullptr && *count > 1) return true;
    }
  }
  return !loads;
}

// Whether a thread that ran `step` has got to code that follows `barrier`. An early `return` gives
// the same control flow as leaving a loop does, so the lines may excuse what the flow shows.
bool comes_after(const Program& program, const Instruction& step, const Instruction& barrier) {
  const auto function_of = [&](const Instruction& instruction) {
    return std::ranges::find_if(program.functions, [&](const Function& each) {
      return program.segment_of(instruction) < each.end_segment;
    });
  };
  if (step.line == 0 || step.line_is_guessed || function_of(step) != function_of(barrier))
    return false;
  const Function& function = *function_of(barrier);
  const ControlFlow flow(program, function);
  const std::vector<bool> after = reachable_from(flow.successors(), flow.node_of(barrier));
  const std::vector<bool> before = reachable_from(flow.predecessors(), flow.node_of(barrier));
  if (!after[flow.node_of(step)] || before[flow.node_of(step)]) return false;

  const SourceLine& place = program.lines[step.line];
  const auto is_no_earlier = [&](const Instruction& other) {
    return program.lines[other.line].file == place.file &&
           program.lines[other.line].line >= place.line;
  };
  // An unrolled loop repeats its own test after the barrier.
  const bool branches = step.control != Control::kNone;
  if (branches && (program.lines[barrier.line].file != place.file || is_no_earlier(barrier)))
    return false;
  int loop_exits = 0;
  for (std::uint32_t node = 0; node < after.size(); ++node) {
    if (!after[node] || !before[node]) continue;
    if (std::ranges::any_of(program.code_of(flow.segment_at(node)), is_no_earlier)) return false;
    for (const std::uint32_t next : flow.successors()[node]) loop_exits += before[next] ? 0 : 1;
  }
  return branches || loop_exits == 1 || !may_be_merged(program, function, step);
}

bool is_for_the_whole_block(const Barrier& barrier) {
  return barrier.expected == 0 && (barrier.instruction->mode & BarrierMode::kAligned) != 0;
}

}  // namespace

void Barriers::on(const BlockStarted& event) {
  BlockState& block = at_slot(blocks_, event.block.slot);
  std::fill_n(block.last_steps.begin(), event.block.warps().size(), LastStep{});
  block.exits.clear();
}

void Barriers::on(const ThreadsExit& event) {
  const LastStep& step = block_->last_steps[event.warp.index];
  std::vector<Exit>& exits = block_->exits;
  const LaneMask worked = event.warp.active & step.lanes;
  if (worked != 0 && (exits.empty() || exits.back().last_step != step.instruction)) {
    exits.push_back({step.instruction, event.warp.thread(first_lane(worked))});
  }
}

void Barriers::on(const BarrierReached& event) {
  const Instruction& first = *event.barrier.instruction;
  if (&first != &event.instruction && !event.instruction.in[1] &&
      (event.instruction.mode & first.mode & BarrierMode::kAligned) != 0) {
    report_different_barriers(event.warp, event.instruction, first, event.barrier.first_thread);
  }
}

void Barriers::on(const BarrierReleased& event) {
  if (!is_for_the_whole_block(event.barrier)) return;
  const Instruction& barrier = *event.barrier.instruction;
  const unsigned waiting = event.barrier.first_thread;
  for (const Exit& exit : block_->exits) {
    const auto [entry, is_new] = follows_.try_emplace({exit.last_step, &barrier});
    if (is_new) entry->second = comes_after(*log_.core().program, *exit.last_step, barrier);
    if (entry->second)
      report_skipped_barrier(event.block.warps()[waiting / kLanes], barrier, waiting,
                             *exit.last_step, exit.thread);
  }
  block_->exits.clear();
}

void Barriers::report_different_barriers(Warp& warp, const Instruction& barrier,
                                         const Instruction& other, unsigned other_thread) {
  // The barrier that comes first in the code is the one that some threads skipped.
  const bool skipped_by_other = &barrier < &other;
  std::array lines{line_of(warp, barrier), other.line};
  std::array threads{warp.thread(first_lane(warp.active)), other_thread};
  if (!skipped_by_other) {
    std::swap(lines[0], lines[1]);
    std::swap(threads[0], threads[1]);
  }
  // From here on the threads are out of step, so every later barrier would be reported too.
  if (!log_.is_new(warp, kDivergence, 0)) return;
  const Core& core = *warp.core;
  const SourceLine& second = source_line(core, lines[1]);
  log_.add(kDivergence, lines[0],
           fmt::format("{} waits at this barrier, while {} waits at another, at line {}",
                       name_thread(core, threads[0], warp.block->index),
                       name_thread(core, threads[1], warp.block->index), second.line),
           kDivergenceCause)
      .other = second;
}

void Barriers::report_skipped_barrier(Warp& warp, const Instruction& barrier,
                                      unsigned waiting_thread, const Instruction& access,
                                      unsigned thread) {
  if (!log_.is_new(warp, kDivergence, 0)) return;
  const Core& core = *warp.core;
  const SourceLine& later = source_line(core, access.line);
  log_.add(kDivergence, barrier.line,
           fmt::format("{} waits at this barrier, while {} skips it and goes on to line {}",
                       name_thread(core, waiting_thread, warp.block->index),
                       name_thread(core, thread, warp.block->index), later.line),
           kDivergenceCause)
      .other = later;
}

void Barriers::report_caller_left_out(Warp& warp, const Instruction& collective, unsigned lane) {
  const std::uint32_t line = line_of(warp, collective);
  if (!log_.is_new(warp, kDivergence, line)) return;
  log_.add(
      kDivergence, line,
      fmt::format(
          "{} is lane {} of its warp, and calls this with the mask {:#010x}, which leaves it out",
          name_lane(warp, lane), lane, warp.exchange.members[lane]),
      "Every lane that makes the call must be in the mask: widen the mask, or let only its lanes "
      "call.");
}

}  // namespace warplab::emulator
