#include <gtest/gtest.h>
#include <algorithm>

#include "workloads.hpp"

namespace warplab::emulator {
namespace {

Counts counts_of_a_warp(const std::string& name, int argument = 0) {
  return run_workload(name, argument, {.block{32, 1, 1}}).result.run.counts;
}

void expect_same_on_any_cores(const std::string& name, int argument, std::size_t findings) {
  const Outcome alone = run_workload(name, argument, whole_grid());
  EXPECT_EQ(alone.result.findings.size(), findings) << name;
  for (const int cores : {2, 7}) {
    const Outcome together = run_workload(name, argument, whole_grid(), cores);
    EXPECT_TRUE(together.data == alone.data) << name;
    EXPECT_TRUE(all_that_is_reported(together.result) == all_that_is_reported(alone.result))
        << name;
  }
}

TEST(Cores, DoNotChangeTheResult) {
  expect_same_on_any_cores("increment", 1, 0);
  expect_same_on_any_cores("sum_with_atomics", 0, 0);
  expect_same_on_any_cores("sum_by_blocks", 0, 0);
  expect_same_on_any_cores("reads_its_sum", 1000, 0);
}

// Until it is noticed and undone, the kernel's race is a real one between the emulator's threads.
TEST(Cores, DoNotChangeTheResultOfARace) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP();
#endif
  for (const int victim : {5, 100'000, 200'000, 261'000})
    expect_same_on_any_cores("increment_with_a_race", victim, 1);
  expect_same_on_any_cores("reads_its_sum", 2040, 1);
  expect_same_on_any_cores("writes_its_input", 2000, 1);
}

TEST(ScheduleSeed, ChangesTheOrderOfAtomicsButRunsEveryBlock) {
  Launch launch = whole_grid();
  const float in_order = run_workload("sum_with_atomics", 0, launch).data[0];
  launch.schedule_seed = 1;
  const float shuffled = run_workload("sum_with_atomics", 0, launch).data[0];
  EXPECT_NE(shuffled, in_order);
  EXPECT_NEAR(shuffled, in_order, 0.05);
  EXPECT_TRUE(run_workload("increment", 1, launch, 2).data ==
              std::vector<float>(kBlocks * kThreads, 1));
}

TEST(Sampling, ScalesCountsAndReachesTheLastBlock) {
  Launch launch = whole_grid();
  const KernelRun whole = run_workload("increment", 1, launch).result.run;
  launch.sample_work = 1000;
  const Outcome sampled = run_workload("increment", 1, launch);
  const KernelRun& run = sampled.result.run;
  EXPECT_LT(std::count(sampled.data.begin(), sampled.data.end(), 1), 100 * kThreads);
  EXPECT_EQ(run.counts.instructions, whole.counts.instructions);
  EXPECT_EQ(run.counts.global_load_sectors, whole.counts.global_load_sectors);
  EXPECT_EQ(run.reach.at(0).offset, kBlocks * kThreads * sizeof(float) - 1);
  EXPECT_EQ(run_workload("sum_with_atomics", 0, launch).result.run.hottest_atomic,
            kBlocks * kThreads);
}

TEST(Sampling, LeapsOverTheMiddleOfALongLoop) {
  const Outcome outcome =
      run_workload("walks_alone", 1, {.sample_work = 1, .finds_overflow = true});
  EXPECT_TRUE(outcome.result.leaped);
  EXPECT_LT(std::ranges::count(outcome.data, 1), 2000);
  EXPECT_EQ(outcome.data[199'999], 1);
}

TEST(Sampling, CountsAnUnusualLastBlockOnce) {
  Launch launch = whole_grid();
  launch.sample_work = 1000;
  EXPECT_EQ(
      run_workload("increment_with_a_race", 5, launch).result.run.counts.global_store_requests,
      kBlocks * kThreads / 32 + 1);
}

TEST(Counts, SectorsFollowTheStride) {
  EXPECT_EQ(counts_of_a_warp("increment", 1).global_load_sectors, 4U);
  const Counts strided = counts_of_a_warp("increment", 32);
  EXPECT_EQ(strided.global_store_requests, 1U);
  EXPECT_EQ(strided.global_store_sectors, 32U);
  EXPECT_EQ(strided.global_ideal_sectors, 8U);
}

TEST(Counts, PaddingRemovesBankConflicts) {
  EXPECT_EQ(counts_of_a_warp("column_of_a_tile", 32).shared_store_conflicts, 31U);
  EXPECT_EQ(counts_of_a_warp("column_of_a_tile", 32).shared_load_conflicts, 15U);
  EXPECT_EQ(counts_of_a_warp("column_of_a_tile", 33).shared_store_conflicts, 0U);
}

TEST(Counts, LanesMeetAgainAfterALoop) {
  const Counts counts = counts_of_a_warp("meets_after_a_loop");
  EXPECT_EQ(counts.divergent_branches, 3U);
  EXPECT_EQ(counts.global_store_requests, 1U);
}

TEST(Counts, AtomicsOnOneAddressContend) {
  const KernelRun run =
      run_workload("sum_with_atomics", 0, {.grid{2, 1, 1}, .block{32, 1, 1}}).result.run;
  EXPECT_EQ(run.counts.atomic_conflicts, 62U);
  EXPECT_EQ(run.hottest_atomic, 64U);
}

TEST(Unsupported, IsRefusedByNameAtItsLine) {
  const LaunchResult result = run_workload("uses_tensor_cores", 0, {}).result;
  EXPECT_EQ(result.fault, Fault::kUnsupported);
  EXPECT_TRUE(result.findings.empty());
  EXPECT_TRUE(result.unsupported.at(0).feature.contains("tensor cores"));
  const std::string source = read_whole_file(KERNEL_SOURCE_DIR "/workloads.cu");
  EXPECT_EQ(result.unsupported[0].line,
            1 + std::count(source.begin(), source.begin() + source.find("mma.sync"), '\n'));
}

}  // namespace
}  // namespace warplab::emulator
