// Properties of the cost model that must hold for any kernel, whatever its constants.
#include "estimate/cost_model.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace warplab {
namespace {

KernelRun random_kernel(std::mt19937& random) {
  const auto up_to_bits = [&](unsigned bits) { return 1U << random() % (bits + 1); };
  KernelRun kernel{.grid = {up_to_bits(20), 1, 1}, .block = {up_to_bits(10), 1, 1}};
  const std::uint64_t warps = std::uint64_t{kernel.grid[0]} * ((kernel.block[0] + 31) / 32);
  Counts& counts = kernel.counts;
  counts.global_load_waits = warps * up_to_bits(8);
  counts.global_cache_lines = counts.global_load_waits * up_to_bits(5);
  counts.instructions = counts.global_load_waits * up_to_bits(6);
  counts.global_ideal_sectors = counts.global_cache_lines;
  counts.global_load_sectors = counts.global_cache_lines * up_to_bits(2);
  kernel.footprint_load_sectors = counts.global_load_sectors / up_to_bits(3);
  return kernel;
}

TEST(CostModel, MoreWorkIsNeverFaster) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    const KernelRun kernel = random_kernel(random);
    const double seconds = estimate_seconds({kernel}, {});
    ASSERT_TRUE(std::isfinite(seconds));
    for (const auto count :
         {&Counts::instructions, &Counts::double_instructions, &Counts::slow_instructions,
          &Counts::barriers, &Counts::fences, &Counts::shared_load_conflicts,
          &Counts::constant_replays, &Counts::global_cache_lines, &Counts::atomic_conflicts}) {
      KernelRun busier = kernel;
      busier.counts.*count += kernel.counts.instructions;
      ASSERT_GE(estimate_seconds({busier}, {}), seconds);
    }
    ASSERT_GT(estimate_seconds({kernel, kernel}, {}), seconds);
  }
}

TEST(CostModel, NoKernelBeatsTheMemorysPinRate) {
  constexpr double kPeakBytesPerSecond = 4.8e12;
  std::mt19937 random(2);
  for (int round = 0; round < 500; ++round) {
    KernelRun kernel = random_kernel(random);
    kernel.footprint_load_sectors = kernel.counts.global_load_sectors;
    ASSERT_GT(estimate_seconds({kernel}, {}),
              32.0 * kernel.counts.global_ideal_sectors / kPeakBytesPerSecond);
  }
}

TEST(CostModel, AKernelThatDoesNothingCostsALaunch) {
  const double seconds = estimate_seconds({{.grid = {1, 1, 1}, .block = {1, 1, 1}}}, {});
  EXPECT_GT(seconds, 1e-6);
  EXPECT_LT(seconds, 5e-6);
}

}  // namespace
}  // namespace warplab
