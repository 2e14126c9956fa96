// Turns instructions into steps.
#pragma once

#include "emulator/execution/warp.hpp"

namespace warplab::emulator {

// The handler of every instruction that has a Step of its own.
void run_as_step(Warp& warp, const Instruction& instruction);

// The step of every other instruction.
const Instruction* run_instruction(const Step* step, std::byte* registers, Warp& warp);

std::vector<Step> steps_of(const Program& program, std::span<const Instruction> code,
                           bool others_wait);
// Gives each segment its two lists of steps.
void plan_steps(Program& program);

// Copies the active lanes of `values` into a register.
[[gnu::noinline]] void commit(const Warp& warp, const Operand& result, const void* values);

}  // namespace warplab::emulator
