// Turns a Graph into a function for this processor.
#pragma once

#include <cstddef>
#include <memory>

#include "emulator/native/graph.hpp"

namespace warplab::emulator::native {

// The function takes a place in a list, the registers and the warp. It ends by moving on in the
// list, and jumping to the function whose address is there.
struct Exits {
  std::size_t when_done;  // in bytes; with 0 it returns null instead
  std::size_t when_not_run;
};

// Points to the function, and keeps it alive. The processor must have AVX2. Null if it is no
// x86-64, or if the system lets no program make code.
std::shared_ptr<const void> machine_code_of(const Graph& graph, Exits exits);

}  // namespace warplab::emulator::native
