#include <cstring>

#include "emulator/execution/block.hpp"
#include "emulator/execution/core.hpp"

namespace warplab::emulator {
namespace {

constexpr std::size_t kLargestStack = std::size_t{32} << 20;  // of a warp
constexpr std::uint32_t kDeepestCall = 4096;
constexpr std::uint32_t kCallWork = 32;

Frame& push_frame(Warp& warp, const Function& function, Frame* caller, LaneMask lanes) {
  Frame& frame = warp.core->frames.take();
  frame.function = &function;
  frame.caller = caller;
  frame.lanes = lanes;
  const std::size_t local_bytes = std::size_t{function.local_bytes} * kLanes;
  const std::size_t rows = Frame::kScratchRows + function.rows + local_bytes / sizeof(Row) + 1;
  frame.depth = caller != nullptr ? caller->depth + 1 : 0;
  frame.first_local = caller != nullptr ? caller->first_local + caller->function->locals.size() : 0;
  frame.stack_bytes = rows * sizeof(Row) + (caller != nullptr ? caller->stack_bytes : 0);
  if (frame.storage.size() < rows) frame.storage.resize(rows);
  // What a thread reads before it writes must not depend on which block ran here before.
  std::memset(frame.registers(), 0, function.lasting_rows * sizeof(Row));
  std::memset(frame.locals(), 0, local_bytes);
  frame.loops.clear();
  add_path(warp, frame, lanes, {function.first_segment});
  warp.core->tell(FrameEntered{warp, frame});
  return frame;
}

void pass_values(const Warp& warp, LaneMask lanes, Frame& from, const std::vector<Placed>& sources,
                 Frame& to, const std::vector<Placed>& targets) {
  for (std::size_t i = 0; i < std::min(sources.size(), targets.size()); ++i) {
    const std::uint32_t size = std::min(sources[i].size, targets[i].size);
    for_each_lane(lanes, [&](unsigned lane) {
      const std::uint32_t source = from.local_offset(lane, sources[i].offset);
      const std::uint32_t target = to.local_offset(lane, targets[i].offset);
      std::memcpy(to.locals() + target, from.locals() + source, size);
    });
    if (warp.watched) warp.core->tell(ValuePassed{lanes, from, sources[i], to, targets[i]});
  }
}

void leave_frame(Warp& warp, Frame& frame) {
  frame.lanes &= ~warp.active;
  if (frame.lanes == 0) warp.core->frames.give_back(frame);
}

}  // namespace

void start_kernel(Warp& warp) {
  warp.started = true;
  push_frame(warp, warp.core->program->functions[0], nullptr, warp.live);
}

void call_function(Warp& warp, const Segment& call_site) {
  const Program& program = *warp.core->program;
  const Instruction& instruction = program.code[call_site.end];
  const Call& call = program.calls[instruction.immediate];
  const Operand& pointer = instruction.in[0];
  if (warp.watched && pointer) warp.core->tell(Deciding{warp, instruction, pointer});
  if (warp.frame->depth >= kDeepestCall || warp.frame->stack_bytes > kLargestStack) {
    end_launch_with({Problem::kStackOverflow, warp, instruction});
  }
  warp.block->work += kCallWork;
  warp.block->watch_for_hang(warp, instruction);
  for (LaneMask rest = warp.active; rest != 0;) {
    LaneMask lanes = rest;
    std::uint32_t callee = call.callee;
    if (pointer) {
      const Address address = warp.value(pointer, first_lane(rest));
      const auto found = program.function_at.find(address);
      if (found == program.function_at.end())
        end_launch_with({Problem::kBadJump, warp, instruction, first_lane(rest), address});
      callee = found->second;
      lanes &= lanes_where([&](unsigned lane) { return warp.value(pointer, lane) == address; });
    }
    Frame& frame = push_frame(warp, program.functions[callee], warp.frame, lanes);
    frame.call_site = &call_site;
    pass_values(warp, lanes, *warp.frame, call.arguments, frame, frame.function->parameters);
    rest &= ~lanes;
  }
}

void return_from_function(Warp& warp) {
  Frame& frame = *warp.frame;
  if (frame.caller == nullptr) return exit_threads(warp);
  const Program& program = *warp.core->program;
  const Call& call = program.calls[program.code[frame.call_site->end].immediate];
  pass_values(warp, warp.active, frame, frame.function->results, *frame.caller, call.results);
  add_path(warp, *frame.caller, warp.active, frame.call_site->next);
  leave_frame(warp, frame);
}

void exit_threads(Warp& warp) {
  for (Frame* frame = warp.frame; frame != nullptr; frame = frame->caller)
    leave_frame(warp, *frame);
  warp.live &= ~warp.active;
  warp.block->note_exits(warp);
}

}  // namespace warplab::emulator
