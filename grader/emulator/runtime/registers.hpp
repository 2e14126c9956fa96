// How many registers a kernel's threads need. PTX does not fix that, so the toolkit's assembler is
// asked.
#pragma once

#include "emulator/runtime/registry.hpp"

namespace warplab::emulator {

inline constexpr int kRegistersPerBlock = 65536;

// A kernel with launch bounds fits them, and a library's is tuned to fit. Each counts as needing
// the most that never limits anything.
int registers_of(RegisteredKernel& kernel);

// The warps that one multiprocessor has registers for.
int warps_with_registers(int registers);

// Spares most launches the assembler's time.
bool may_lack_registers(const RegisteredKernel& kernel, std::uint64_t warps);

}  // namespace warplab::emulator
