// What loads, stores and atomics are decoded with.
#pragma once

#include "emulator/instructions/decoder.hpp"

namespace warplab::emulator {

void emit_fence(Decoder& d, bool device_wide);
// Emits the fence that .release implies, and notes whom the access is meant to meet.
void decode_ordering(Decoder& d, Access& access);
// `values` are the results of a load, or else the sources. The handler is chosen when observers
// are bound.
Instruction& emit_access(Decoder& d, const Operand& base, const Access& access,
                         const std::array<Operand, 4>& values);
Instruction& emit_access(Decoder& d, const ptx::Value& address, const Access& access,
                         const std::array<Operand, 4>& values);

void add_atomic_instructions(InstructionTable& table);
// cp.async.mbarrier.arrive
void arrive_after_copies(Decoder& d);

}  // namespace warplab::emulator
