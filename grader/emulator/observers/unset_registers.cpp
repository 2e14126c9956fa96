#include <fmt/core.h>

#include <algorithm>

#include "emulator/observers/unset.hpp"

namespace warplab::emulator {
namespace {

std::size_t row_of(const Operand& operand) { return operand.offset / sizeof(Row); }

std::string_view cause_of(const Taint& taint) {
  if (taint.source == Taint::kVariable) {
    return "A local variable starts with garbage: give it a value where it is declared, as in "
           "`float sum = 0;`.";
  }
  if (taint.source == Taint::kAbsentLane) {
    return "A lane that is not in the mask, or has exited, gives garbage: let every lane take "
           "part, with 0 if it has no element, or leave out what comes from it.";
  }
  if (kLocalWindow.holds(taint.address)) {
    return "A local array starts with garbage: fill it first, as in `float sums[8] = {};`.";
  }
  return kSharedWindow.holds(taint.address)
             ? "Shared memory starts with garbage: threads with no input must still store a value, "
               "such as 0, before the barrier."
             : "cudaMalloc does not clear memory: a copy or cudaMemset is missing or too short, or "
               "an earlier kernel skipped these elements.";
}

std::string origin_of(Warp& warp, const Taint& taint) {
  if (taint.source == Taint::kVariable) return "uses a variable that was never given a value";
  if (taint.source == Taint::kAbsentLane) {
    return fmt::format("takes a value from lane {}, which has no part in this shuffle",
                       taint.address);
  }
  const Access& access = taint.load->access;
  return fmt::format("{} {}, {} never set", verb_for(access), describe(warp, taint.address, access),
                     taint.was_all_unset ? "which was" : "of which a part was");
}

}  // namespace

LaneMask UnsetValues::tainted_lanes(const Warp& warp, const Operand& operand) const {
  return operand.is_register() ? frames_[warp.frame->slot].tainted[row_of(operand)] & warp.active
                               : 0;
}

Taint UnsetValues::taint_of(const Warp& warp, const Operand& operand, unsigned lane) const {
  return has_lane(tainted_lanes(warp, operand), lane)
             ? frames_[warp.frame->slot].registers[row_of(operand)][lane]
             : Taint{};
}

void UnsetValues::set_taint(Warp& warp, const Operand& operand, unsigned lane, const Taint& taint) {
  FrameState& frame = frames_[warp.frame->slot];
  LaneMask& lanes = frame.tainted[row_of(operand)];
  lanes &= ~kLaneBit[lane];
  if (taint.bits == 0) return;
  if (frame.registers.size() < frame.tainted.size()) frame.registers.resize(frame.tainted.size());
  frame.registers[row_of(operand)][lane] = taint;
  lanes |= kLaneBit[lane];
  warp.watched = true;
}

void UnsetValues::clear_results(const Warp& warp, const Instruction& instruction) {
  instruction.for_each_write([&](const Operand& result) {
    frames_[warp.frame->slot].tainted[row_of(result)] &= ~warp.active;
  });
}

void UnsetValues::on(const FrameEntered& event) {
  const Function& function = *event.frame.function;
  FrameState& frame = at_slot(frames_, event.frame.slot);
  frame.tainted.assign(function.rows, 0);
  frame.locals.reset(std::size_t{function.local_bytes} * kLanes);
  if (function.local_bytes != 0) frame.locals.set_all_but(function);
  if (function.read_first.empty()) return;
  if (frame.registers.size() < function.rows) frame.registers.resize(function.rows);
  for (const Operand& operand : function.read_first) {
    frame.tainted[row_of(operand)] = kAllLanes;
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      frame.registers[row_of(operand)][lane] = {
          .bits = bits_of(operand.bytes),
          .thread = static_cast<std::uint16_t>(event.warp.thread(lane)),
          .source = Taint::kVariable,
          .level = Taint::kBlank};
    }
  }
  event.warp.watched |= function.read_first.size() > function.never_written.size();
}

// Between segments, only lasting registers hold values. Those that nothing writes do not count,
// since a segment says when it reads one.
void UnsetValues::consider_looking_away(Warp& warp) {
  const Function& function = *warp.frame->function;
  FrameState& frame = frames_[warp.frame->slot];
  const auto lasting = std::span(frame.tainted).first(function.lasting_rows);
  const auto tainted_rows =
      std::ranges::count_if(lasting, [&](LaneMask lanes) { return (lanes & warp.live) != 0; });
  const auto holds_more = [&](const Path& path) {
    return path.frame != warp.frame || path.state == Path::kAtCollective;
  };
  if (tainted_rows > std::ssize(function.never_written) || warp.frame->caller != nullptr ||
      !frame.locals.taints.empty() || std::ranges::any_of(warp.paths, holds_more)) {
    return;
  }
  std::fill(frame.tainted.begin() + function.lasting_rows, frame.tainted.end(), 0);
  if (!block_->offers.empty()) block_->offers[warp.index].lanes = 0;
  warp.watched = false;
}

void UnsetValues::on(const Stepping& event) {
  Warp& warp = event.warp;
  const Instruction& instruction = event.instruction;
  const Flow flow = instruction.is_twin ? Flow::kNone : instruction.flow;
  if (flow == Flow::kToParameter || flow == Flow::kFromParameter)
    return pass_parameter(warp, instruction);
  if (flow == Flow::kMemory) {
    report_any(warp, instruction, instruction.in[0], warp.active, "forms an address from it");
    if (instruction.access.kind == Access::kAtomic) {
      for (const std::size_t i : {1, 2})
        report_any(warp, instruction, instruction.in[i], warp.active, "passes it to an atomic");
    }
  }
  SourceTaints sources{};
  LaneMask affected = 0;
  FrameState& frame = frames_[warp.frame->slot];
  for (std::size_t i = 0; i < sources.size() && flow != Flow::kMemory && flow != Flow::kNone; ++i) {
    const LaneMask lanes = tainted_lanes(warp, instruction.in[i]);
    if (lanes == 0) continue;
    affected |= lanes;
    sources[i] = {lanes, &frame.registers[row_of(instruction.in[i])]};
  }
  clear_results(warp, instruction);
  warp.block->work += 1 + 2 * std::popcount(affected);
  if (affected == 0 || !instruction.out[0]) return;
  const Lanes<Taint> taints = taints_after(warp, instruction, sources, affected);
  for_each_lane(affected,
                [&](unsigned lane) { set_taint(warp, instruction.out[0], lane, taints[lane]); });
}

void UnsetValues::on(const Deciding& event) {
  // Libraries compare the unset ends of partly filled tiles, and discard the outcome.
  if (event.instruction.in_library || event.instruction.is_twin ||
      !event.instruction.access.counted)
    return;
  report_any(event.warp, event.instruction, event.operand, event.warp.active, "branches on it");
}

void UnsetValues::offer(Warp& warp, const Instruction& collective) {
  if (block_->offers.empty() && tainted_lanes(warp, collective.in[1]) == 0) return;
  block_->offers.resize(warp.block->warps().size());
  Offers& offers = block_->offers[warp.index];
  const LaneMask lanes = tainted_lanes(warp, collective.in[1]);
  offers.lanes = (offers.lanes & ~warp.active) | lanes;
  for_each_lane(lanes,
                [&](unsigned lane) { offers.of[lane] = taint_of(warp, collective.in[1], lane); });
}

// Votes and matches pass on no taint: libraries mask the bits of lanes that hold no element.
void UnsetValues::receive(Warp& warp, const Instruction& collective) {
  const Exchange& exchange = warp.exchange;
  const Offers* offers =
      warp.watched && !block_->offers.empty() ? &block_->offers[warp.index] : nullptr;
  const std::uint32_t line = line_of(warp, collective);
  clear_results(warp, collective);
  if (collective.flow == Flow::kNone) return;
  for_each_lane(warp.active, [&](unsigned lane) {
    const LaneMask members = exchange.members[lane] & exchange.present;
    Taint taint;
    if (collective.flow != Flow::kShuffle) {
      if (offers == nullptr || (offers->lanes & members) == 0) return;
      taint = offers->of[first_lane(offers->lanes & members)];
      taint.bits = bits_of(kWordBytes);
      taint.level = Taint::kUsed;
    } else if (const unsigned source = exchange.sources[lane]; has_lane(exchange.present, source)) {
      if (offers != nullptr && has_lane(offers->lanes, source)) taint = offers->of[source];
    } else if (line != 0) {
      taint = {bits_of(kWordBytes),
               &collective,
               source,
               line,
               static_cast<std::uint16_t>(warp.thread(lane)),
               Taint::kAbsentLane,
               Taint::kBlank};
    }
    set_taint(warp, collective.out[0], lane, taint);
  });
}

void UnsetValues::report(Warp& warp, const Taint& taint, const Instruction& use,
                         std::string_view how) {
  const std::uint32_t use_line = line_of(warp, use);
  const std::uint32_t line =
      taint.source == Taint::kVariable && taint.line == 0 ? use_line : taint.line;
  const bool needed_order = log_.core().needs_order;
  const bool is_new = log_.is_new(warp, "uninitialized", line);
  if (taint.source == Taint::kMemory && kDeviceWindow.holds(taint.address) && line != 0) {
    reported_loads_.resize(log_.core().program->lines.size());
    reported_loads_[line] = true;
    log_.core().needs_order = needed_order;  // other cores will not find it again
  }
  if (!is_new) return;
  const SourceLine& used_at = source_line(log_.core(), use_line);
  Finding& finding =
      log_.add("uninitialized", line,
               fmt::format("{} {}{}", name_thread(log_.core(), taint.thread, warp.block->index),
                           origin_of(warp, taint),
                           how.empty() ? "" : fmt::format(", and line {} {}", used_at.line, how)),
               cause_of(taint));
  if (use_line != line) finding.other = used_at;
}

void UnsetValues::report_any(Warp& warp, const Instruction& use, const Operand& operand,
                             LaneMask lanes, std::string_view how) {
  lanes &= tainted_lanes(warp, operand);
  if (lanes != 0) report(warp, taint_of(warp, operand, first_lane(lanes)), use, how);
}

}  // namespace warplab::emulator
