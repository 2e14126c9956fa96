#include "emulator/observers/request_cost.hpp"

#include <algorithm>

namespace warplab::emulator {
namespace {

constexpr unsigned kBanks = 32;

// Those of `lanes` whose address, in units of 2^shift bytes, no lower one of them has.
LaneMask first_of_each(const Request& request, LaneMask lanes, int shift) {
  std::array<std::uint8_t, 256> holders{};  // a hash table of lane + 1
  LaneMask firsts = 0;
  for_each_lane(lanes, [&](unsigned lane) {
    const Address key = request.address(lane) >> shift;
    auto slot = static_cast<std::uint8_t>(key * 0x9e3779b97f4a7c15 >> 56);
    for (; holders[slot] != 0; ++slot) {
      if (request.address(holders[slot] - 1) >> shift == key) return;
    }
    holders[slot] = lane + 1;
    firsts |= kLaneBit[lane];
  });
  return firsts;
}

// Passes beyond the first that `lanes` need: a bank serves one word at a time.
unsigned extra_passes(const Request& request, LaneMask lanes, unsigned width) {
  const int shift = std::countr_zero(std::max<std::size_t>(width, kWordBytes));
  const unsigned groups = kBanks * kWordBytes >> shift;
  const auto bank_of = [&](unsigned lane) { return request.offset(lane) >> shift & (groups - 1); };
  std::uint32_t banks = 0;
  for_each_lane(lanes, [&](unsigned lane) { banks |= 1U << bank_of(lane); });
  if (std::popcount(banks) == std::popcount(lanes)) return 0;
  std::array<std::uint8_t, kBanks> words{};
  for_each_lane(first_of_each(request, lanes, shift),
                [&](unsigned lane) { ++words[bank_of(lane)]; });
  return *std::max_element(words.begin(), words.end()) - 1;
}

// Whether each lane reads what the lane `distance` (1 or 2) from it reads.
bool lanes_pair_up(const Request& request, unsigned distance) {
  bool paired = true;
  for_each_lane(request.lanes, [&](unsigned lane) {
    const unsigned partner = lane ^ distance;
    if (has_lane(request.lanes, partner) && request.offset(lane) != request.offset(partner))
      paired = false;
  });
  return paired;
}

RequestCost scattered_cost(const Request& request) {
  RequestCost cost;
  Address previous = 0;
  bool ascending = true;
  for_each_lane(request.lanes & ~request.repeats, [&](unsigned lane) {
    const Address address = request.address(lane);
    ascending &= address > previous;
    ++cost.places;
    cost.sectors += (address ^ previous) >= kSectorBytes ? 1 : 0;
    cost.cache_lines += (address ^ previous) >= kCacheLineBytes ? 1 : 0;
    previous = address;
  });
  if (ascending) return cost;
  LaneMask lanes = request.lanes & ~request.repeats;
  const auto distinct = [&](Address unit) -> unsigned {
    lanes = first_of_each(request, lanes, std::countr_zero(unit));
    return std::popcount(lanes);
  };
  return {distinct(1), distinct(kSectorBytes), distinct(kCacheLineBytes)};
}

unsigned scattered_bank_conflicts(const Request& request) {
  // Wide accesses are served a half or a quarter of the warp at a time, which is no conflict.
  const Access& access = request.instruction->access;
  unsigned group = kLanes / words_in(access.width);
  if (group < kLanes && access.kind == Access::kLoad &&
      (lanes_pair_up(request, 1) || lanes_pair_up(request, 2))) {
    group *= 2;
  }
  unsigned conflicts = 0;
  for (unsigned start = 0; start < kLanes; start += group) {
    const LaneMask lanes = request.lanes & lowest_lanes(group) << start;
    conflicts += extra_passes(request, lanes & ~(request.repeats & ~kLaneBit[start]), access.width);
  }
  return conflicts;
}

}  // namespace

RequestCost measure_cost(const Request& request) {
  if (request.region->space != Space::kShared) return scattered_cost(request);
  return {.bank_conflicts = scattered_bank_conflicts(request)};
}

unsigned repeated_lanes(const Request& request) {
  const Shape& shape = *request.shape;
  const int shift = std::countr_zero(request.instruction->access.width);
  constexpr std::uint64_t kNearElements = 1024;
  const LaneMask candidates = request.lanes & ~request.repeats;
  if ((static_cast<Address>(shape.highest) - shape.lowest) >> shift >= kNearElements) {
    return std::popcount(request.lanes & ~first_of_each(request, candidates, 0));
  }
  // As in a histogram: a table without collisions is much quicker.
  std::array<std::uint8_t, kNearElements> holders;
  const std::int64_t lowest = shape.lowest;
  const auto holder = [&](unsigned lane) -> std::uint8_t& {
    return holders[(shape.steps[lane] - lowest) >> shift];
  };
  for_each_lane(request.lanes, [&](unsigned lane) { holder(lane) = lane; });
  unsigned repeated = 0;
  for_each_lane(request.lanes, [&](unsigned lane) { repeated += holder(lane) != lane ? 1 : 0; });
  return repeated;
}

}  // namespace warplab::emulator
