// The ways in which the emulator saves time must change nothing that it reports.
#include <gtest/gtest.h>

#include <random>

#include "emulator/instructions/approximations.hpp"
#include "workloads.hpp"

namespace warplab::emulator {
namespace {

TEST(QuietLoads, AreCountedLikeTheOthers) {
  constexpr std::uint64_t kWarps = kBlocks * kThreads / 32;
  // 16 trips from each of 16 offsets: two start on a sector's edge, and the rest touch a fifth.
  const Counts counts = run_workload("slides_over_input", 16, whole_grid(), 2).result.run.counts;
  EXPECT_EQ(counts.global_load_requests, 16 * kWarps);
  EXPECT_EQ(counts.global_load_sectors, (2 * 4 + 14 * 5) * kWarps);
  EXPECT_EQ(counts.shared_load_requests, 16 * kWarps);
  EXPECT_EQ(counts.shared_load_conflicts, 16 * kWarps);
}

TEST(QuietLoads, StillFindALateBlocksMistakes) {
  const auto kinds_in = [](const std::string& kernel) {
    std::string kinds;
    for (const Finding& finding : run_workload(kernel, 1900, whole_grid(), 2).result.findings)
      kinds += finding.kind.text() + ' ';
    return kinds;
  };
  EXPECT_EQ(kinds_in("rereads_a_tile"), "");
  EXPECT_EQ(kinds_in("late_block_skips_a_barrier"), "race race ");
  EXPECT_EQ(kinds_in("late_block_fills_too_little"), "uninitialized ");
  EXPECT_EQ(kinds_in("late_block_reads_too_far"), "out-of-bounds ");
}

TEST(QuietLoads, LetALateBlockRewriteItsOwnElements) {
  const Outcome outcome = run_workload("late_block_rewrites_its_own", 1900, whole_grid(), 2);
  EXPECT_TRUE(outcome.result.findings.empty());
  EXPECT_EQ(outcome.data[1900 * kThreads + 3], 2 * 3);
}

TEST(Reuse, GivesTheSameWritesAndCountsUntilAByteChanges) {
  LoadedKernels kernels("workloads");
  constexpr std::size_t kFloats = kBlocks * kThreads;
  const std::pair<Address, std::int64_t> parameters{kernels.zeros(kFloats * sizeof(float)), 1};
  Launch launch = whole_grid();
  launch.may_be_reused = true;
  const auto from_zeros = [&](float last) {
    DeviceMemory& memory = kernels.device.memory();
    memory.fill(parameters.first, 0, kFloats * sizeof(float));
    memory.write(parameters.first + (kFloats - 1) * sizeof(float),
                 std::as_bytes(std::span(&last, 1)));
    LaunchResult result = kernels.run("increment", launch, parameters);
    result.run.seconds = 0;
    std::vector<float> wanted(kFloats, 1);
    wanted.back() += last;
    EXPECT_TRUE(kernels.download<float>(parameters.first, kFloats) == wanted);
    return result;
  };
  const LaunchResult first = from_zeros(0);
  from_zeros(0);
  const LaunchResult third = from_zeros(0);
  EXPECT_TRUE(third.is_reused);
  EXPECT_EQ(all_that_is_reported(third), all_that_is_reported(first));
  EXPECT_FALSE(from_zeros(5).is_reused);
}

Fault fault_of_long_work(const std::string& kernel, int argument, unsigned threads = 1) {
  return run_workload(kernel, argument,
                      {.block{threads, 1, 1}, .work_limit = 100'000, .allows_long_work = true})
      .result.fault;
}

TEST(LongWork, GoesOnWhileItProgresses) {
  EXPECT_EQ(run_workload("walks_alone", 1, {.work_limit = 100'000}).result.fault, Fault::kHang);
  EXPECT_EQ(fault_of_long_work("walks_alone", 1), Fault::kNone);
  EXPECT_EQ(fault_of_long_work("walks_with_barriers", 1, 128), Fault::kNone);
  EXPECT_EQ(fault_of_long_work("repeats_a_walk", 1), Fault::kNone);
}

TEST(LongWork, IsAHangWhenItGetsNowhere) {
  EXPECT_EQ(fault_of_long_work("walks_alone", 0), Fault::kHang);
  EXPECT_EQ(fault_of_long_work("walks_with_barriers", 0, 128), Fault::kHang);
  EXPECT_EQ(fault_of_long_work("repeats_a_walk", 0), Fault::kHang);
  EXPECT_EQ(fault_of_long_work("counts_for_years", 0), Fault::kHang);
}

// The bounds are those of the PTX manual, or tighter.
TEST(Approximations, StayWithinTheirBounds) {
  std::mt19937 random(1);
  for (int i = 0; i < 200'000; ++i) {
    const float any = std::abs(std::bit_cast<float>(static_cast<std::uint32_t>(random())));
    const float small = std::uniform_real_distribution<float>(-125, 127)(random);
    ASSERT_NEAR(power_of_two(small) / std::exp2(double{small}), 1, FLT_EPSILON) << small;
    ASSERT_NEAR(sine_of<0>(small), std::sin(double{small}), FLT_EPSILON) << small;
    ASSERT_NEAR(sine_of<1>(small), std::cos(double{small}), FLT_EPSILON) << small;
    if (!std::isfinite(any)) continue;
    ASSERT_NEAR(logarithm_of(any) / std::log2(double{any}), 1, FLT_EPSILON) << any;
  }
  EXPECT_EQ(power_of_two(-149.0F), FLT_TRUE_MIN);
  EXPECT_EQ(power_of_two(128.0F), INFINITY);
  EXPECT_EQ(power_of_two(-INFINITY), 0);
  EXPECT_EQ(logarithm_of(1024), 10);
  EXPECT_EQ(logarithm_of(0), -INFINITY);
  for (const float result : {power_of_two(NAN), logarithm_of(-1), sine_of<0>(INFINITY)})
    EXPECT_TRUE(std::isnan(result));
}

}  // namespace
}  // namespace warplab::emulator
