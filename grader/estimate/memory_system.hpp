// What serves one multiprocessor's requests: its own L1 and shared memory, and its share of L2, of
// the memory and of the units that do atomics. Times are in cycles.
#pragma once

#include <array>

#include "estimate/ledger.hpp"
#include "estimate/machine_code.hpp"
#include "estimate/traffic.hpp"

namespace warplab::estimate {

// Who else uses what.
struct Sharing {
  double multiprocessors = 1;
  double warps = 1;  // on this multiprocessor, for each one that is simulated
  double l1_bytes = 0;
  std::size_t most_lines = 0;  // that the simulation touches
};

// One warp's instruction at the moment that it starts.
struct Issue {
  const MachineInstruction& instruction;
  double turn_start;  // a backlog counts from here, so that others can use the gaps in a turn
  double time;
  double weight;        // how many it stands for
  std::uint64_t block;  // the copies of one sampled block do not share lines
};

class MemorySystem {
 public:
  MemorySystem(const Card& card, const Traffic& traffic, const Sharing& sharing);

  // Each returns when the result is there.
  double serve(const Issue& issue, const Request& request, std::span<const LineUse> lines);
  // For an instruction with no request in the PTX.
  double serve(const Issue& issue);

  // A warp goes on while its request waits, unless this is far ahead.
  double load_store_free() const { return load_store_.free; }
  std::vector<const Server*> servers() const;

 private:
  // Set-associative, and the line that was used longest ago leaves first. L2 serves so many warps
  // that to one of them it seems to evict any.
  class Cache {
   public:
    struct Line {
      std::uint64_t tag = 0;
      std::uint32_t valid = 0;  // words
      std::uint32_t written = 0;
      double ready = 0;
      std::uint64_t used = 0;
    };
    Cache(double lines, bool evicts_any)
        : lines_(std::max<std::size_t>(1, lines / kWays) * kWays), evicts_any_(evicts_any) {}
    // `evicted` is called with the line that makes room.
    Line& at(std::uint64_t tag, auto evicted);

   private:
    static constexpr std::size_t kWays = 16;
    std::vector<Line> lines_;
    bool evicts_any_;
    std::uint64_t uses_ = 0;
  };
  struct Transfer;

  double in_the_load_store_unit(const Issue& issue, double needed, double cycles, Topic waste);
  double serve_shared(const Issue& issue, const Request& request);
  double load(Transfer& transfer, const LineUse& use);
  void store(Transfer& transfer, const LineUse& use);
  double update(Transfer& transfer, LineUse use);
  double through_l2(Transfer& transfer, const LineUse& use, double seconds);
  Cache::Line& in_l2(Transfer& transfer, bool& was_evicted);
  double fetch(Transfer& transfer, std::uint32_t words);
  double on_the_bus(Transfer& transfer, double seconds, double needed_bytes);

  const Card& card_;
  const Traffic& traffic_;
  Sharing sharing_;
  double card_cycles_;  // what a second of the whole card's is to this multiprocessor
  double mixing_cost_;  // a factor on the memory's times
  Cache l1_;
  Cache l2_;
  std::unordered_set<std::uint64_t> evicted_;  // from this share of L2
  Server load_store_;
  Server constants_;
  Server second_level_;
  Server memory_;
  Server host_link_;
  std::vector<Server> atomic_units_;
  double recent_load_ = 0;  // of the memory, from 0 to 1
  double recent_load_at_ = 0;
};

}  // namespace warplab::estimate
