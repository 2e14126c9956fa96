// What copies, allocations and the runtime's other calls would cost with the emulated card.
#pragma once

#include "emulator/runtime/runtime.hpp"

namespace warplab::emulator {

inline bool is_on_device(const Allocation* allocation) {
  return allocation != nullptr && !stays_on_host(allocation->kind);
}

// Each of these three has the host make the call, and returns what the card then has to do.
// A launch's estimate grows by the time that its managed memory takes to move.
estimate::Piece pace_launch(ApiCall& call, LaunchResult& launch);
// A side with no allocation is ordinary host memory. `queue` is the one that it goes in.
estimate::Piece pace_copy(ApiCall& call, Queue queue, const Allocation* target, Address to,
                          const Allocation* source, Address from, std::size_t bytes, bool blocks);
estimate::Piece pace_fill(ApiCall& call, const Allocation& target, Window range);

// Managed memory moves to the card when that first needs it.
estimate::Piece pace_prefetch(ApiCall& call, Allocation& allocation);

void pace_allocation(ApiCall& call, MemoryKind kind, std::size_t bytes);
void pace_release(ApiCall& call, const Allocation& allocation);

}  // namespace warplab::emulator
