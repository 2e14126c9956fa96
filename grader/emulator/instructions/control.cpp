// The warp's scheduler carries out branches, calls and returns; here they are only described.
#include <fmt/core.h>

#include <algorithm>

#include "emulator/execution/core.hpp"
#include "emulator/instructions/decoder.hpp"
#include "emulator/memory/wording.hpp"

namespace warplab::emulator {
namespace {

Instruction& emit_control(Decoder& d, Control control, const Operand& operand = {}) {
  d.has("uni");
  Instruction& instruction = d.emit(nullptr, {}, {operand}, Flow::kNone);
  instruction.control = control;
  return instruction;
}

std::vector<Placed> places_of(Decoder& d, const ptx::Value& list) {
  std::vector<Placed> places;
  for (const ptx::Value& value : list.items) {
    d.require(value.kind == ptx::Value::kVariable && !d.builder.is_kernel_parameter(value.index));
    places.push_back(d.builder.place_of(value.index));
  }
  return places;
}

// call (results), callee, (arguments), prototype: only the callee is always there.
void decode_call(Decoder& d) {
  Call call;
  std::size_t next = 0;
  if (d.operand(0).kind == ptx::Value::kList) call.results = places_of(d, d.operand(next++));
  const ptx::Value& callee = d.operand(next++);
  if (next < d.operand_count()) call.arguments = places_of(d, d.operand(next));
  Operand pointer;
  if (callee.kind == ptx::Value::kRegister) {
    pointer = d.source(callee, kTypeOf<u64>);
    d.builder.owner().add_every_function();
  } else if (const Definition* found = d.builder.find(callee.name)) {
    d.require(found->function != nullptr && !found->function->is_kernel);
    call.callee = d.builder.owner().function_index(*found);
  } else if (emit_builtin_call(d, callee.name, call)) {
    d.has("uni");
    return;
  } else if (callee.name.find("cuda") != std::string_view::npos) {
    throw Refusal{fmt::format("a call of `{}` in a kernel", callee.name)};
  } else {
    throw Refusal{fmt::format("a call of `{}`, which no file defines",
                              function_name(std::string(callee.name)))};
  }
  emit_control(d, Control::kCall, pointer).immediate = d.program.calls.size();
  d.program.calls.push_back(std::move(call));
}

void decode_jump_table(Decoder& d) {
  const ptx::Value& name = d.operand(1);
  d.require(d.has("idx") && name.kind == ptx::Value::kJumpTable);
  for (const ptx::Value& label : d.builder.body().jump_tables[name.index]) {
    d.require(label.kind == ptx::Value::kLabel);
  }
  d.cost = Cost::kBranch;
  emit_control(d, Control::kJumpTable, d.source(0, kTypeOf<u32>)).immediate = name.index;
}

void trap(Warp& warp, const Instruction& instruction) {
  end_launch_with({Problem::kTrap, warp, instruction});
}

void sleep(Warp& warp, const Instruction& instruction) {
  warp.block->skipped_cycles += warp.value(instruction.in[0], first_lane(warp.active));
  warp.poll(0);
}

}  // namespace

void add_control_instructions(InstructionTable& table) {
  table["bra"] = [](Decoder& d) {
    d.require(d.operand(0).kind == ptx::Value::kLabel);
    d.cost = Cost::kBranch;
    emit_control(d, Control::kBranch).immediate = d.operand(0).index;
  };
  table["brx"] = decode_jump_table;
  table["call"] = decode_call;
  table["ret"] = [](Decoder& d) { emit_control(d, Control::kReturn); };
  table["exit"] = [](Decoder& d) { emit_control(d, Control::kExit); };
  table["trap"] = table["brkpt"] = [](Decoder& d) { d.emit(trap, {}, {}); };
  table["nanosleep"] = [](Decoder& d) {
    d.emit(sleep, {}, {d.source(0, kTypeOf<u32>)}, Flow::kNone);
  };
}

}  // namespace warplab::emulator
