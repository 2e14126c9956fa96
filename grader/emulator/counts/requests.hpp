// What a request costs, by the rules of NVIDIA's profiler.
#pragma once

#include "emulator/execution/request.hpp"

namespace warplab::emulator {

inline constexpr Address kSectorBytes = 32;
inline constexpr Address kCacheLineBytes = 128;

struct Footprint {
  unsigned places = 0;  // distinct addresses
  unsigned sectors = 0;
  unsigned cache_lines = 0;
};

[[gnu::noinline]] Footprint scattered_footprint(const Request& request);
[[gnu::noinline]] unsigned scattered_bank_conflicts(const Request& request);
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
  // Each lane is at the address of the lane before it, or right after it.
  const bool dense = std::has_single_bit(request.run_starts() & ~request.repeats);
  const unsigned dense_places = std::popcount(request.lanes & ~request.repeats);
  const auto note = [&](LineTally::Kind kind, std::uint64_t waste) {
    const std::uint64_t score = waste * 2 * kLanes + std::popcount(request.lanes);
    if (score > line.worst_score[kind]) keep_example(warp, request, line, kind, score);
  };

  const Space space = request.region->space;
  if (space == Space::kGlobal) {
    const Address first = request.addresses()[first_lane(request.lanes)];
    const auto spanned = [&](Address unit) -> unsigned {
      return (first + dense_places * width - 1) / unit - first / unit + 1;
    };
    const Footprint footprint =
        dense ? Footprint{dense_places, spanned(kSectorBytes), spanned(kCacheLineBytes)}
              : scattered_footprint(request);
    const unsigned ideal = round_up(footprint.places * width, kSectorBytes) / kSectorBytes;
    (store ? counts.global_store_requests : counts.global_load_requests) += requests;
    (store ? counts.global_store_sectors : counts.global_load_sectors) += footprint.sectors;
    counts.global_ideal_sectors += ideal;
    counts.global_cache_lines += footprint.cache_lines;
    note(store ? LineTally::kGlobalStore : LineTally::kGlobalLoad, footprint.sectors - ideal);
    if (request.region->pages == nullptr) count_in_sample(warp, request);
  } else if (space == Space::kShared) {
    const bool free = dense && (request.repeats == 0 || dense_places * width <= kCacheLineBytes);
    const unsigned conflicts = free ? 0 : scattered_bank_conflicts(request);
    (store ? counts.shared_store_requests : counts.shared_load_requests) += requests;
    (store ? counts.shared_store_conflicts : counts.shared_load_conflicts) += conflicts;
    note(store ? LineTally::kSharedStore : LineTally::kSharedLoad, conflicts);
  } else if (space == Space::kLocal) {
    counts.local_requests += requests;
  } else {
    const unsigned replays =
        (dense ? dense_places : scattered_footprint(request).places) - requests;
    counts.constant_requests += requests;
    counts.constant_replays += replays;
    note(LineTally::kConstant, replays);
  }
}

}  // namespace warplab::emulator
