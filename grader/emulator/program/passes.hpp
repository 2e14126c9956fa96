// What is worked out about a function once, before it first runs.
#pragma once

#include <cstdint>
#include <vector>

#include "emulator/program/program.hpp"
#include "emulator/ptx/syntax.hpp"

namespace warplab::emulator {

// How many statements' operands read each register.
std::vector<std::uint32_t> count_reads(const ptx::Body& body);

// Joins a product and the sum that uses it into one fma, as the card's assembler does.
void fuse_multiplies(ptx::Body& body);

// Sets Statement::intent where a load's modifiers do not tell whether it expects other threads.
void mark_intended_races(ptx::Body& body);

// `if (c) x += s[0]` may compile to a load by every thread and a select. Such a load can race only
// where the select keeps its value.
void mark_speculative_loads(ptx::Body& body);

// Gives every edge its rank, and marks those that close a loop.
void rank_segments(Program& program, const Function& function);

// Finds where a warp would stall for its global loads. Operands must still be register numbers.
void find_load_waits(Program& program, const Function& function, std::size_t registers);

// Turns register numbers into offsets. Short-lived values share rows, so frames stay in cache.
void assign_registers(Program& program, Function& function, std::size_t registers);

}  // namespace warplab::emulator
