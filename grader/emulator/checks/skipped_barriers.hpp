// A barrier does not wait for threads that have exited. But a thread that went round the barrier,
// worked on after it and only then exited has skipped it.
#pragma once

#include "emulator/program/program.hpp"

namespace warplab::emulator {

// Whether a thread that ran `step` has got to code that follows `barrier`.
bool comes_after(const Program& program, const Instruction& step, const Instruction& barrier);

}  // namespace warplab::emulator
