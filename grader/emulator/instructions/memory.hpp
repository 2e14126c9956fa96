// What loads, stores and atomics are decoded with.
#pragma once

#include "emulator/instructions/decoder.hpp"

namespace warplab::emulator {

void emit_fence(Decoder& d, bool device_wide);
// Emits the fence that .release implies. True when the statement makes its access strong.
bool decode_ordering(Decoder& d);
// `values` are the results of a load, or else the sources.
Instruction& emit_access(Decoder& d, Handler handler, const ptx::Value& address,
                         const Access& access, const std::array<Operand, 4>& values);

void add_atomic_instructions(InstructionTable& table);
// cp.async.mbarrier.arrive
void arrive_after_copies(Decoder& d);

}  // namespace warplab::emulator
