// What is worked out about a function once, before it first runs. Until `assign_registers`,
// operands are register numbers.
#pragma once

#include <cstdint>
#include <map>

#include "emulator/program/data_flow.hpp"

namespace warplab::emulator {

// A load's modifiers do not always tell whether it expects other threads:
// - A plain load is strong if it decides whether, or with what, an atomic updates the same place.
// - A volatile load of shared memory that decides no branch is no flag, and needs a barrier.
void mark_loads_that_expect_others(Program& program, const ControlFlow& control,
                                   const DataFlow& data);

// `if (c) x += s[0]` may compile to a load by every thread and a select. Such a load can race only
// where the select keeps its value. Gives, for the place of each such select, a load to put before
// it that does nothing but race. Its result still needs a register.
std::multimap<std::uint32_t, Instruction> find_speculative_loads(Program& program,
                                                                 const Function& function,
                                                                 const DataFlow& data);

// Among the first `registers`, which are the PTX's own.
void find_registers_read_first(Program& program, Function& function, const ControlFlow& control,
                               const DataFlow& data, std::size_t registers);

// Gives every edge its rank, and marks those that close a loop.
void rank_segments(Program& program, const Function& function);

// Lets instructions read a value where it was made, and leaves its moves to do nothing but count.
// Needs the registers that are read first.
void skip_moves(Program& program, const Function& function, std::size_t registers);

// Needs the ranks.
void find_loop_tests(Program& program, Function& function, std::size_t registers);

// Turns register numbers into offsets. Short-lived values share rows, so frames stay in cache.
void assign_registers(Program& program, Function& function, std::size_t registers);

}  // namespace warplab::emulator
