// What a request costs, by the rules of NVIDIA's profiler.
#pragma once

#include "emulator/execution/request.hpp"

namespace warplab::emulator {

inline constexpr Address kSectorBytes = 32;
inline constexpr Address kCacheLineBytes = 128;

[[gnu::noinline]] Footprint measure_footprint(const Request& request);

inline Footprint footprint_of(const Request& request, unsigned width) {
  Shape& shape = *request.shape;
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
  if (std::exchange(shape.footprint_key, key) != key) shape.footprint = measure_footprint(request);
  return shape.footprint;
}

[[gnu::noinline]] void keep_example(Warp& warp, const Request& request, LineTally& line,
                                    LineTally::Kind kind, std::uint64_t score);
[[gnu::noinline]] void count_in_sample(Warp& warp, const Request& request);
[[gnu::noinline]] void count_atomic(Warp& warp, const Request& request);

inline void count_request(Warp& warp, const Request& request, unsigned width) {
  const Instruction& instruction = *request.instruction;
  LineTally& line =
      warp.worker->tally
          .lines[instruction.line != 0 ? instruction.line : line_of(warp, instruction)];
  Counts& counts = line.counts;
  const bool store = instruction.access.kind == Access::kStore;
  const unsigned requests = request.continued ? 0 : 1;
  const Space space = request.region->space;
  if (space == Space::kLocal) {
    counts.local_requests += requests;
    return;
  }
  const Footprint footprint = footprint_of(request, width);
  const auto note = [&](LineTally::Kind kind, std::uint64_t waste) {
    const std::uint64_t score = waste * 2 * kLanes + std::popcount(request.lanes);
    if (score > line.worst_score[kind]) keep_example(warp, request, line, kind, score);
  };

  if (space == Space::kGlobal) {
    const unsigned ideal = round_up(footprint.places * width, kSectorBytes) / kSectorBytes;
    (store ? counts.global_store_requests : counts.global_load_requests) += requests;
    (store ? counts.global_store_sectors : counts.global_load_sectors) += footprint.sectors;
    if (store) {
      counts.storing_threads += std::popcount(request.lanes & ~warp.has_stored);
      warp.has_stored |= request.lanes;
    }
    counts.global_ideal_sectors += ideal;
    counts.global_cache_lines += footprint.cache_lines;
    note(store ? LineTally::kGlobalStore : LineTally::kGlobalLoad, footprint.sectors - ideal);
    if (!warp.worker->checks_everything()) count_in_sample(warp, request);
  } else if (space == Space::kShared) {
    const unsigned conflicts = footprint.bank_conflicts;
    (store ? counts.shared_store_requests : counts.shared_load_requests) += requests;
    (store ? counts.shared_store_conflicts : counts.shared_load_conflicts) += conflicts;
    if (request.region == warp.block->shared.data()) counts.dynamic_shared_requests += requests;
    note(store ? LineTally::kSharedStore : LineTally::kSharedLoad, conflicts);
  } else {
    const unsigned replays = footprint.places - requests;
    counts.constant_requests += requests;
    counts.constant_replays += replays;
    if (request.instruction->in[0].is_register()) counts.constant_indexed_requests += requests;
    note(LineTally::kConstant, replays);
  }
}

}  // namespace warplab::emulator
