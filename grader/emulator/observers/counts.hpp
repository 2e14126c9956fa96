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

  std::map<Address, Reach> reach;
  std::unordered_map<Address, Target> targets;

  // The share of the blocks at the grid's ends.
  std::vector<Counts> edge_lines;
  std::uint64_t edge_work = 0;
  std::uint64_t edge_moved_bytes = 0;
};

class Counter {
 public:
  explicit Counter(FindingLog& log) : core_(log.core()) {}

  void add(const Counter& other);
  bool has_run(std::uint64_t instructions) const;
  void note_edges_done();
  // Scales the counts up when not all blocks were run.
  void summarize(std::uint64_t blocks_run, LaunchResult& result);

  void on(const LaunchStarted&);
  void on(const BlockStarted& event) {
    std::fill_n(at_slot(blocks_, event.block.slot).begin(), event.block.warps().size(), 0);
  }
  void on(const BlockRuns& event) { warps_ = &blocks_[event.block.slot]; }
  void on(const SegmentStarted& event) { ++segments_[event.index].runs; }
  void on(const SegmentsRan& event) {
    for (const std::uint32_t index : event.indices) segments_[index].runs += event.times;
  }
  void on(const Diverged& event) { ++segments_[event.segment].divergent; }
  void on(const QuietAsked& event) { event.granted &= !core_.is_sample(); }
  [[gnu::noinline]] void on(const LoadedAgain& event);
  template <unsigned Width>
  void on(const Loaded<Width>& event) {
    if (event.request.instruction->access.counted) count(event.warp, event.request, Width);
  }
  template <unsigned Width>
  void on(const Storing<Width>& event) {
    if (event.request.instruction->access.counted) count(event.warp, event.request, Width);
  }
  template <unsigned Width>
  void on(const Updating<Width>& event) {
    count_atomic(event.warp, event.request);
  }

 private:
  using Warps = std::array<LaneMask, kLanes>;  // the lanes that have stored to global memory

  // How much worse than it could be a request is.
  struct Waste {
    LineTally::Kind kind;
    std::uint64_t amount;
  };

  void count(Warp& warp, const Request& request, unsigned width);
  Waste add_costs(Counts& counts, const Request& request, unsigned width, std::uint64_t times);
  [[gnu::noinline]] void count_atomic(Warp& warp, const Request& request);
  [[gnu::noinline]] void note_reach(const Request& request);
  [[gnu::noinline]] static void keep_example(Warp& warp, const Request& request, LineTally& line,
                                             LineTally::Kind kind, std::uint64_t score);
  std::vector<Counts> counts_by_line() const;
  std::uint64_t work() const;

  Core& core_;
  std::vector<SegmentTally> segments_;
  std::vector<LineTally> lines_;
  std::vector<KnownCost> costs_;  // by site
  Sample sample_;
  std::deque<Warps> blocks_;
  Warps* warps_ = nullptr;
};

inline Counter::Waste Counter::add_costs(Counts& counts, const Request& request, unsigned width,
                                         std::uint64_t times) {
  const Instruction& instruction = *request.instruction;
  const bool store = instruction.access.kind == Access::kStore;
  const std::uint64_t requests = request.continued ? 0 : times;
  const Space space = request.region->space;
  const RequestCost cost = cost_of(request, width, costs_[instruction.access.site]);
  if (space == Space::kGlobal) {
    const unsigned ideal = round_up(cost.places * width, kSectorBytes) / kSectorBytes;
    (store ? counts.global_store_requests : counts.global_load_requests) += requests;
    (store ? counts.global_store_sectors : counts.global_load_sectors) += times * cost.sectors;
    counts.global_ideal_sectors += times * ideal;
    counts.global_cache_lines += times * cost.cache_lines;
    return {store ? LineTally::kGlobalStore : LineTally::kGlobalLoad, cost.sectors - ideal};
  }
  if (space == Space::kShared) {
    const std::uint64_t conflicts = times * cost.bank_conflicts;
    (store ? counts.shared_store_requests : counts.shared_load_requests) += requests;
    (store ? counts.shared_store_conflicts : counts.shared_load_conflicts) += conflicts;
    if (request.region->variable == core_.program->shared.data())
      counts.dynamic_shared_requests += requests;
    return {store ? LineTally::kSharedStore : LineTally::kSharedLoad, conflicts};
  }
  const std::uint64_t replays = times * cost.places - requests;
  counts.constant_requests += requests;
  counts.constant_replays += replays;
  if (instruction.in[0].is_register()) counts.constant_indexed_requests += requests;
  return {LineTally::kConstant, replays};
}

inline void Counter::count(Warp& warp, const Request& request, unsigned width) {
  LineTally& line = lines_[line_of(warp, *request.instruction)];
  const Space space = request.region->space;
  if (space == Space::kLocal) {
    line.counts.local_requests += request.continued ? 0 : 1;
    return;
  }
  const auto [kind, waste] = add_costs(line.counts, request, width, 1);
  const std::uint64_t score = waste * 2 * kLanes + std::popcount(request.lanes);
  if (score > line.worst_score[kind]) keep_example(warp, request, line, kind, score);
  if (kind == LineTally::kGlobalStore) {
    LaneMask& has_stored = (*warps_)[warp.index];
    line.counts.storing_threads += std::popcount(request.lanes & ~has_stored);
    has_stored |= request.lanes;
  }
  if (space == Space::kGlobal && core_.is_sample()) note_reach(request);
}

}  // namespace warplab::emulator
