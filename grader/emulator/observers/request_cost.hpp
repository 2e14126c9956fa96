// What a request costs, by the rules of NVIDIA's profiler.
#pragma once

#include "emulator/execution/request.hpp"
#include "estimate/card.hpp"

namespace warplab::emulator {

inline constexpr Address kSectorBytes = estimate::kSectorBytes;
inline constexpr Address kCacheLineBytes = estimate::kLineBytes;

struct RequestCost {
  unsigned places = 0;  // distinct addresses
  unsigned sectors = 0;
  unsigned cache_lines = 0;
  unsigned bank_conflicts = 0;
};

// An instruction's last cost, and what it depended on.
struct KnownCost {
  RequestCost cost;
  std::uint64_t key = 0;
  std::uint64_t shape = 0;
};

[[gnu::noinline]] RequestCost measure_cost(const Request& request);
// How many lanes have the address of a lower one.
unsigned repeated_lanes(const Request& request);

inline RequestCost cost_of(const Request& request, unsigned width, KnownCost& known) {
  const Space space = request.region->space;
  // In a dense request, each lane is at the address of the lane before it or right after it.
  const LaneMask places = request.lanes & ~request.repeats;
  if ((places & (places - 1) & ~request.follows) == 0) {
    const unsigned bytes = std::popcount(places) * width;
    const Address first = request.address(first_lane(places));
    const auto spanned = [&](Address unit) -> unsigned {
      return (first % unit + bytes - 1) / unit + 1;
    };
    if (space != Space::kShared || request.repeats == 0 || bytes <= kCacheLineBytes) {
      return {bytes / width, spanned(kSectorBytes), spanned(kCacheLineBytes), 0};
    }
  }
  const Address phase = request.start % (space == Space::kShared ? kWordBytes : kCacheLineBytes);
  const std::uint64_t key =
      std::uint64_t{request.lanes} << 16 | phase << 8 | static_cast<unsigned>(space);
  if (known.key != key || known.shape != request.shape->version)
    known = {measure_cost(request), key, request.shape->version};
  return known.cost;
}

}  // namespace warplab::emulator
