#include "emulator/counts/requests.hpp"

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

// How many lanes have the address of a lower one.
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

Footprint scattered_footprint(const Request& request) {
  Footprint footprint;
  Address previous = 0;
  bool ascending = true;
  for_each_lane(request.lanes & ~request.repeats, [&](unsigned lane) {
    const Address address = request.address(lane);
    ascending &= address > previous;
    ++footprint.places;
    footprint.sectors += (address ^ previous) >= kSectorBytes ? 1 : 0;
    footprint.cache_lines += (address ^ previous) >= kCacheLineBytes ? 1 : 0;
    previous = address;
  });
  if (ascending) return footprint;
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

Footprint measure_footprint(const Request& request) {
  if (request.region->space != Space::kShared) return scattered_footprint(request);
  return {.bank_conflicts = scattered_bank_conflicts(request)};
}

void keep_example(Warp& warp, const Request& request, LineTally& line, LineTally::Kind kind,
                  std::uint64_t score) {
  static constexpr const char* kSpaces[] = {"global", "global", "shared", "shared", "constant"};
  const Access& access = request.instruction->access;
  line.worst_score[kind] = score;
  LineTally::Example& example = line.worst[kind];
  example = {warp.block->index,
             {kSpaces[kind], access.kind == Access::kStore, access.width, request.lanes}};
  for_each_lane(request.lanes,
                [&](unsigned lane) { example.access.addresses[lane] = request.offset(lane); });
}

void count_in_sample(Warp& warp, const Request& request) {
  Sample& sample = warp.worker->tally.sample;
  const Access& access = request.instruction->access;
  if (std::exchange(sample.block, warp.block->index) != warp.block->index) {
    for (auto& sectors : sample.block_sectors) sectors.clear();
  }
  const std::size_t direction = access.kind == Access::kLoad ? 0 : 1;
  const std::uint64_t moved = std::popcount(request.lanes & ~request.repeats) * access.width;
  sample.moved_bytes += moved;
  warp.moved_bytes += moved;
  Address highest = 0;
  Address group = 0;
  std::uint64_t sectors = 0;
  const auto note_sectors = [&] {
    if (sectors == 0) return;
    std::uint64_t& seen = sample.block_sectors[direction][group];
    sample.footprint[direction] += std::popcount(sectors & ~seen);
    seen |= std::exchange(sectors, 0);
  };
  for_each_lane(request.lanes & ~request.repeats, [&](unsigned lane) {
    const Address address = request.address(lane);
    const Address sector = address / kSectorBytes;
    highest = std::max(highest, address);
    if (sector / 64 != group) note_sectors();
    group = sector / 64;
    sectors |= std::uint64_t{1} << sector % 64;
  });
  note_sectors();
  const std::string& name = request.region->allocation->name;
  if (name.empty()) return;
  Reach& reach = sample.reach[request.region->begin];
  if (reach.buffer.empty()) reach.buffer = name;
  reach.offset = std::max(reach.offset, highest + access.width - 1 - request.region->begin);
}

void count_atomic(Warp& warp, const Request& request) {
  Tally& tally = warp.worker->tally;
  Counts& counts = tally.lines[line_of(warp, *request.instruction)].counts;
  const bool global = request.region->space == Space::kGlobal;
  if (!request.continued)
    ++(global ? counts.global_atomic_requests : counts.shared_atomic_requests);
  counts.atomic_conflicts += repeated_lanes(request);
  if (!global || warp.worker->checks_everything()) return;
  count_in_sample(warp, request);
  for_each_lane(request.lanes, [&](unsigned lane) {
    Sample::Target& target = tally.sample.targets[request.address(lane)];
    if (target.atomics++ == 0) target.first_block = warp.block->index;
    if (target.first_block != warp.block->index) target.from_many_blocks = true;
  });
}

}  // namespace warplab::emulator
