// Counts instructions, requests and what they cost, by source line.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <unordered_map>
#include <vector>

#include "emulator/observers/finding_log.hpp"
#include "emulator/observers/request_cost.hpp"

namespace warplab::emulator {

struct SegmentTally {
  std::uint64_t runs = 0;
  std::uint64_t divergent = 0;
  std::uint64_t load_waits = 0;
};

struct LineTally {
  enum Kind : std::uint8_t {
    kGlobalLoad,
    kGlobalStore,
    kSharedLoad,
    kSharedStore,
    kConstant,
    kKinds
  };
  struct Example {
    std::uint64_t block = 0;
    WarpAccess access;
  };

  Counts counts;
  std::array<std::uint64_t, kKinds> worst_score{};  // 0 while there is no example
  std::map<Kind, Example> worst;
};

// What only a sampled launch keeps track of.
struct Sample {
  struct Target {
    std::uint64_t atomics = 0;
    std::uint64_t edge_atomics = 0;
    std::uint64_t first_block = 0;
    bool from_many_blocks = false;
  };

  std::uint64_t block = 0;
  // Those loaded and those stored, as a bit for each of 64 neighbours.
  std::array<std::unordered_map<Address, std::uint64_t>, 2> block_sectors;
  std::array<std::uint64_t, 2> footprint{};
  std::map<Address, Reach> reach;
  std::unordered_map<Address, Target> targets;

  // The share of the blocks at the grid's ends.
  std::vector<Counts> edge_lines;
  std::array<std::uint64_t, 2> edge_footprint{};
  std::uint64_t edge_moved_bytes = 0;
};

class Counter {
 public:
  explicit Counter(FindingLog& log) : core_(log.core()) {}

  void add(const Counter& other);
  bool has_run(std::uint64_t instructions) const;
  void note_edges_done();
  // Scales the counts up when not all blocks were run.
  void summarize(std::uint64_t blocks_run, KernelRun& run);

  void on(const LaunchStarted&);
  void on(const BlockStarted& event) {
    std::fill_n(at_slot(blocks_, event.block.slot).begin(), event.block.warps().size(),
                WarpState{});
  }
  void on(const BlockRuns& event) { warps_ = &blocks_[event.block.slot]; }
  void on(const SegmentStarted& event) {
    const Segment& segment = event.segment;
    SegmentTally& tally = segments_[event.index];
    bool& in_flight = (*warps_)[event.warp.index].load_in_flight;
    ++tally.runs;
    const bool stalls = segment.load_waits != 0 || (segment.uses_earlier_load && in_flight);
    if (stalls) tally.load_waits += std::max(segment.load_waits, 1U);
    in_flight = segment.leaves_load_in_flight || (in_flight && !stalls);
  }
  void on(const Diverged& event) { ++segments_[event.segment].divergent; }
  template <unsigned Width>
  void on(const Loaded<Width>& event) {
    if (event.request.instruction->access.counted) count(event.warp, event.request, Width);
  }
  template <unsigned Width>
  void on(const Storing<Width>& event) {
    count(event.warp, event.request, Width);
  }
  template <unsigned Width>
  void on(const Updating<Width>& event) {
    count_atomic(event.warp, event.request);
  }

 private:
  struct WarpState {
    LaneMask has_stored = 0;  // to global memory
    bool load_in_flight = false;
  };
  using Warps = std::array<WarpState, kLanes>;

  void count(Warp& warp, const Request& request, unsigned width);
  [[gnu::noinline]] void count_atomic(Warp& warp, const Request& request);
  [[gnu::noinline]] void count_in_sample(Warp& warp, const Request& request);
  [[gnu::noinline]] static void keep_example(Warp& warp, const Request& request, LineTally& line,
                                             LineTally::Kind kind, std::uint64_t score);
  std::vector<Counts> counts_by_line() const;

  Core& core_;
  std::vector<SegmentTally> segments_;
  std::vector<LineTally> lines_;
  std::vector<KnownCost> costs_;  // by site
  Sample sample_;
  std::deque<Warps> blocks_;
  Warps* warps_ = nullptr;
};

inline void Counter::count(Warp& warp, const Request& request, unsigned width) {
  const Instruction& instruction = *request.instruction;
  LineTally& line = lines_[line_of(warp, instruction)];
  Counts& counts = line.counts;
  const bool store = instruction.access.kind == Access::kStore;
  const unsigned requests = request.continued ? 0 : 1;
  const Space space = request.region->space;
  if (space == Space::kLocal) {
    counts.local_requests += requests;
    return;
  }
  const RequestCost cost = cost_of(request, width, costs_[instruction.access.site]);
  const auto note = [&](LineTally::Kind kind, std::uint64_t waste) {
    const std::uint64_t score = waste * 2 * kLanes + std::popcount(request.lanes);
    if (score > line.worst_score[kind]) keep_example(warp, request, line, kind, score);
  };

  if (space == Space::kGlobal) {
    const unsigned ideal = round_up(cost.places * width, kSectorBytes) / kSectorBytes;
    (store ? counts.global_store_requests : counts.global_load_requests) += requests;
    (store ? counts.global_store_sectors : counts.global_load_sectors) += cost.sectors;
    if (store) {
      counts.storing_threads += std::popcount(request.lanes & ~(*warps_)[warp.index].has_stored);
      (*warps_)[warp.index].has_stored |= request.lanes;
    }
    counts.global_ideal_sectors += ideal;
    counts.global_cache_lines += cost.cache_lines;
    note(store ? LineTally::kGlobalStore : LineTally::kGlobalLoad, cost.sectors - ideal);
    if (core_.is_sample()) count_in_sample(warp, request);
  } else if (space == Space::kShared) {
    const unsigned conflicts = cost.bank_conflicts;
    (store ? counts.shared_store_requests : counts.shared_load_requests) += requests;
    (store ? counts.shared_store_conflicts : counts.shared_load_conflicts) += conflicts;
    if (request.region == warp.block->shared.data()) counts.dynamic_shared_requests += requests;
    note(store ? LineTally::kSharedStore : LineTally::kSharedLoad, conflicts);
  } else {
    const unsigned replays = cost.places - requests;
    counts.constant_requests += requests;
    counts.constant_replays += replays;
    if (request.instruction->in[0].is_register()) counts.constant_indexed_requests += requests;
    note(LineTally::kConstant, replays);
  }
}

}  // namespace warplab::emulator
