#include "estimate/cost_model.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>

namespace warplab {
namespace {

// The card.
constexpr double kMultiprocessors = 132;
constexpr double kWarpsPerMultiprocessor = 64;
constexpr double kBlocksPerMultiprocessor = 32;
constexpr double kSharedBytes = 228 * 1024;
constexpr double kCycle = 1 / 1.98e9;

constexpr double kTimerSeconds = 2.5e-6;
constexpr double kLaunchSeconds = 1.5e-6;
constexpr double kMemoryBytesPerSecond = 3.1e12;
constexpr double kAllocationSeconds = 3e-6;
constexpr double kTransferSeconds = 5e-6;
constexpr double kTransferBytesPerSecond = 10e9;

// Resources that are nearly equally busy slow each other down, so this is a little above the most.
double soft_maximum(std::initializer_list<double> times) {
  constexpr double kSharpness = 6;
  double sum = 0;
  for (const double time : times) sum += std::pow(time, kSharpness);
  return std::pow(sum, 1 / kSharpness);
}

double kernel_seconds(const KernelRun& kernel, double scale) {
  const Counts& counts = kernel.counts;
  const double blocks = 1.0 * kernel.grid[0] * kernel.grid[1] * kernel.grid[2];
  const double warps_per_block =
      std::ceil(1.0 * kernel.block[0] * kernel.block[1] * kernel.block[2] / 32);
  const double resident = std::floor(std::min(
      {kBlocksPerMultiprocessor, kWarpsPerMultiprocessor / warps_per_block,
       kSharedBytes / (kernel.shared_bytes + 1024.0)}));
  const double busy = std::min(blocks, kMultiprocessors);
  const double waves = std::max(1.0, blocks / (kMultiprocessors * std::max(1.0, resident)));
  const double footprint = kernel.footprint_load_sectors + kernel.footprint_store_sectors;
  const double sectors = counts.global_load_sectors + counts.global_store_sectors;

  const double memory = (footprint > 0 ? footprint : sectors) * 32 / kMemoryBytesPerSecond;
  const double stores = counts.global_store_sectors * 15e-12;
  const double pipe = kCycle / busy *
                      (counts.global_cache_lines + counts.shared_load_requests +
                       counts.shared_load_conflicts + counts.shared_store_requests +
                       counts.shared_store_conflicts + counts.shuffles);
  const double issue = kCycle / busy / 4 * counts.instructions;
  const double latency = waves / (blocks * warps_per_block) *
                         (counts.global_load_waits * 500e-9 + counts.instructions * 4 * kCycle);
  const double dispatch = blocks * 0.6e-9 / scale;
  return kLaunchSeconds + scale * soft_maximum({memory, stores, pipe, issue, latency, dispatch});
}

}  // namespace

double estimate_seconds(const std::vector<KernelRun>& kernels, const Usage& usage,
                        double scale) {
  double seconds = kTimerSeconds + (usage.allocations + usage.frees) * kAllocationSeconds +
                   usage.transfers * kTransferSeconds + usage.device_operations * kLaunchSeconds +
                   scale * (usage.host_bytes / kTransferBytesPerSecond +
                            usage.device_bytes / kMemoryBytesPerSecond);
  for (const KernelRun& kernel : kernels) seconds += kernel_seconds(kernel, scale);
  return seconds;
}

}  // namespace warplab
