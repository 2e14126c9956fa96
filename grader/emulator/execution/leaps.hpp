// Leaps over the middle of a long loop, so that a sample of a small grid gets to its last index.
//
// A register is steady if it has changed by the same step a trip since the watch began. A leap
// moves the steady ones on by many trips at once. It stops short of where a comparison would change
// its outcome or a 32-bit value would overflow, so those trips are really run.
#pragma once

#include <cstdint>
#include <vector>

#include "emulator/program/program.hpp"

namespace warplab::emulator {

struct WatchedLoop {
  std::uint32_t rank = 0;  // of its backward edges
  LaneMask lanes = 0;
  std::uint64_t trips = 0;
  std::uint64_t watched = 0;      // trips since `second`, with those leaped over
  std::vector<Row> first;         // the lasting registers after one trip,
  std::vector<Row> second;        // and after the next
  std::uint64_t barriers = 0;     // that the block had passed, at `second`
  std::uint64_t moved_bytes = 0;  // by the warp, at `second`
};

// In a loop with a barrier, all warps must leap as far as the first did.
struct SharedLeap {
  std::uint32_t rank = 0;
  std::uint64_t barriers = 0;
  std::uint64_t trips = 0;
};

// The active lanes are about to go round again. The program must have twins.
[[gnu::noinline]] void watch_loop(Warp& warp, const Edge& backward);

}  // namespace warplab::emulator
