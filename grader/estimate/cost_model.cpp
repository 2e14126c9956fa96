// A kernel takes as long as its busiest resource, or as its warps' waiting if too few are resident
// to hide that. docs/estimates.md explains each term.
#include "estimate/cost_model.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "estimate/card.hpp"

namespace warplab {
namespace {

constexpr double kSectorBytes = 32;
constexpr double kLineBytes = 128;

// A little above the longest time, since activities never overlap perfectly.
double overlapped(double power, std::initializer_list<double> times) {
  double sum = 0;
  for (const double time : times) sum += std::pow(time, power);
  return std::pow(sum, 1 / power);
}

double fraction(double part, double whole) { return whole > 0 ? std::min(1.0, part / whole) : 0; }

double volume(const std::array<std::uint32_t, 3>& shape) {
  return 1.0 * shape[0] * shape[1] * shape[2];
}

class KernelCost {
 public:
  explicit KernelCost(const KernelRun& kernel)
      : kernel_(kernel), counts_(kernel.counts), blocks_(volume(kernel.grid)) {
    const double block_warps = std::ceil(volume(kernel.block) / 32);
    const double block_bytes = kernel.shared_bytes + card::kSharedBytesReservedForBlock;
    const double resident_blocks = std::clamp(
        std::floor(std::min(card::kResidentWarps / block_warps, card::kSharedBytes / block_bytes)),
        1.0, card::kResidentBlocks);
    warps_ = blocks_ * block_warps;
    waves_ = std::max(1.0, blocks_ / (resident_blocks * card::kMultiprocessors));
    const double sectors = counts_.global_load_sectors + counts_.global_store_sectors;
    store_share_ = fraction(counts_.global_store_sectors, sectors);
    // Only sampled launches have a footprint; without one, no sector is taken to be reused.
    const bool sampled = kernel.footprint_load_sectors + kernel.footprint_store_sectors > 0;
    fetched_ = sampled ? kernel.footprint_load_sectors : counts_.global_load_sectors;
    footprint_ = sampled ? fetched_ + kernel.footprint_store_sectors : sectors;
  }

  double seconds() const {
    const double multiprocessor_cycle = card::kCycle / std::min(blocks_, card::kMultiprocessors);
    const double busiest = overlapped(
        card::kOverlapOfResources,
        {std::max(memory(), second_level_cache()),
         multiprocessor_cycle * issue_slots() / card::kSchedulers,
         multiprocessor_cycle * load_store_cycles(),
         multiprocessor_cycle * counts_.constant_indexed_requests * card::kCyclesOfIndexedConstant,
         kernel_.hottest_atomic * card::kContendedAtomic});
    return std::max(overlapped(card::kOverlapOfWaiting, {busiest, waves_ * block_lifetime()}),
                    blocks_ * card::kBlockDispatch);
  }

 private:
  double memory() const {
    // A sector that neighbouring blocks share comes from memory once.
    const double streamed = std::min<double>(footprint_, counts_.global_ideal_sectors);
    const double drift = card::kMostDriftPenalty * fraction(card::kWavesWithFullDrift, waves_);
    const double stored_again = counts_.global_store_sectors - (footprint_ - fetched_);
    return streamed * kSectorBytes / card::kMemoryBytesPerSecond * (1 + store_share_ * drift) +
           evicted_share() * stored_again * card::kEvictedSector;
  }

  // A sector is still there for its next use only if the lines that all resident warps have open
  // fit in the cache.
  double evicted_share() const {
    const double steps = std::max<double>(counts_.global_load_waits, warps_);
    const double open_bytes = std::min(footprint_ * kSectorBytes / warps_,
                                       counts_.global_cache_lines * kLineBytes / steps);
    return std::clamp(warps_ / waves_ * open_bytes / card::kCacheBytes - 1, 0.0, 1.0);
  }

  // A block's repeated loads stop at its own first-level cache, but every store goes through.
  double second_level_cache() const {
    return fetched_ * card::kCachedSector + counts_.global_store_sectors * card::kStoredSector +
           store_share_ * counts_.global_cache_lines * card::kStoredLine;
  }

  // In machine code a constant is an operand, or its load has a unit of its own.
  double issue_slots() const {
    return 1.0 * counts_.instructions - counts_.constant_requests +
           counts_.constant_replays * card::kSlotsOfConstantReplay +
           counts_.slow_instructions * (card::kSlotsOfSlowInstruction - 1) +
           counts_.double_instructions * (card::kSlotsOfDouble - 1);
  }

  double load_store_cycles() const {
    return counts_.global_cache_lines + counts_.local_requests + counts_.shuffles +
           counts_.shared_load_requests + counts_.shared_load_conflicts +
           counts_.shared_store_requests + counts_.shared_store_conflicts +
           counts_.shared_atomic_requests + counts_.atomic_conflicts;
  }

  // On a card with nothing else to do. A warp's first wait is always for memory.
  double block_lifetime() const {
    const double waits = counts_.global_load_waits / warps_;
    const double misses =
        std::max(std::min(waits, 1.0), waits * fraction(fetched_, counts_.global_load_sectors));
    return card::kBlockTurnover + warps_ / blocks_ * card::kWarpTurnover +
           misses * card::kMemoryLatency + (waits - misses) * card::kHitLatency +
           issue_slots() / warps_ * card::kInstructionLatency +
           counts_.barriers / warps_ * card::kBarrierLatency +
           fraction(counts_.fences, blocks_) * card::kFenceLatency;
  }

  const KernelRun& kernel_;
  const Counts& counts_;
  double blocks_;
  double warps_;
  double waves_;  // how many times over the grid fills the card
  double store_share_;
  double fetched_;    // each block's distinct loaded sectors
  double footprint_;  // and its stored ones
};

}  // namespace

double estimate_seconds(const std::vector<KernelRun>& kernels, const Usage& usage) {
  // Freeing waits for the card.
  double seconds = card::kTimer + (usage.waits + usage.frees) * card::kWait +
                   (usage.allocations + usage.frees) * card::kAllocation +
                   usage.unpinnings * card::kPinAndUnpin + usage.transfers * card::kTransfer +
                   usage.device_operations * card::kLaunch +
                   usage.host_bytes / card::kTransferBytesPerSecond +
                   usage.device_bytes / card::kCopyBytesPerSecond;
  for (const KernelRun& kernel : kernels) {
    seconds += card::kLaunch + KernelCost(kernel).seconds();
  }
  return seconds;
}

}  // namespace warplab
