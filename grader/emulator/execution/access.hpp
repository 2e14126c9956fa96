// Handlers that load, store and update memory, with every check and count on the way.
//
// in[0] is the address and Instruction::immediate its offset. A load's elements are in out[], a
// store's and an atomic's in in[1...].
#pragma once

#include <cstdint>

#include "emulator/program/program.hpp"

namespace warplab::emulator {

Handler load_handler(unsigned width);
Handler store_handler(unsigned width);

// An atomic's Instruction::helper gives the new value.
using AtomicUpdate = std::uint64_t (*)(std::uint64_t old, std::uint64_t b, std::uint64_t c);
Handler atomic_handler();

}  // namespace warplab::emulator
