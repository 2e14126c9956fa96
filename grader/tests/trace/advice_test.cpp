#include "trace/advice.hpp"

#include <gtest/gtest.h>

namespace warplab {
namespace {

LineCounts strided_line(int line, std::uint64_t stride_bytes, std::uint64_t sectors_a_request) {
  WarpAccess access{"global", false, 4, 0xffffffff};
  for (std::uint64_t lane = 0; lane < 32; ++lane) access.addresses[lane] = lane * stride_bytes;
  return {"a.cu",
          line,
          {.instructions = 100,
           .global_load_requests = 100,
           .global_load_sectors = 100 * sectors_a_request,
           .global_ideal_sectors = 400},
          {access}};
}

Trace trace_of(std::vector<LineCounts> lines, Counts totals = {}, std::uint32_t blocks = 1000) {
  KernelRun kernel{"k", {blocks, 1, 1}, {256, 1, 1}, 0, {"a.cu", 40}};
  kernel.counts = totals;
  kernel.lines = std::move(lines);
  return {.kernels = {kernel}};
}

TEST(Advice, NamesTheStrideAndPutsTheWorstLineFirst) {
  const auto advice = advise(trace_of({strided_line(9, 8, 8), strided_line(14, 128, 32)}));
  ASSERT_EQ(advice.size(), 2U);
  EXPECT_EQ(advice[0].line, 14);
  EXPECT_EQ(advice[0].message,
            "32 sectors a request where 4 would do; neighbouring threads are 128 bytes apart");
}

TEST(Advice, CoalescedStoresDoNotDiluteStridedLoads) {
  LineCounts line = strided_line(14, 128, 32);
  line.counts.global_store_requests = 100;
  line.counts.global_store_sectors = 400;
  line.counts.global_ideal_sectors = 800;
  EXPECT_TRUE(advise(trace_of({line})).at(0).message.starts_with("32 sectors a request where 4"));
}

TEST(Advice, CoalescedAndMerelyOffsetAccessesGetNone) {
  EXPECT_TRUE(advise(trace_of({strided_line(9, 4, 4), strided_line(10, 4, 5)})).empty());
}

TEST(Advice, EachWastefulCountHasItsTopic) {
  const std::pair<Counts, const char*> cases[] = {
      {{.shared_load_requests = 10, .shared_load_conflicts = 310}, "bank-conflicts"},
      {{.constant_requests = 10, .constant_replays = 310}, "constant"},
      {{.branches = 100, .divergent_branches = 90}, "divergence"},
      {{.shared_atomic_requests = 100, .atomic_conflicts = 3100}, "atomics"},
      {{.barriers = 800, .global_load_requests = 100}, "barriers"},
  };
  for (const auto& [counts, topic] : cases) {
    const auto advice = advise(trace_of({{"a.cu", 3, counts}}, counts, 4));
    ASSERT_EQ(advice.size(), 1U) << topic;
    EXPECT_EQ(advice[0].topic.name(), topic);
  }
}

TEST(Advice, OnACallFollowsItsTimeAndLeavesOutWhatEveryAnswerNeeds) {
  Trace trace = trace_of({strided_line(9, 128, 32)});
  trace.estimate = {.seconds = 100,
                    .shares = {{"bandwidth", "a.cu", 9, 55},
                               {"coalescing", "a.cu", 9, 1},
                               {"launches", "a.cu", 40, 14},
                               {"loads-in-flight", "a.cu", 7, 20},
                               {"loads-in-flight", "a.cu", 8, 10}}};
  const std::vector<Advice> advice = advise_on_call(trace);
  ASSERT_EQ(advice.size(), 1U);
  EXPECT_EQ(advice[0].line, 7);
  EXPECT_TRUE(
      advice[0].message.starts_with("about 30% of the time goes on too few loads in flight"));
}

TEST(Advice, ManySmallCopiesAreNamedButFewAreNot) {
  EXPECT_EQ(advise({.api = {.copies = 2000, .bytes_to_device = 64000}}).at(0).topic.name(),
            "copies");
  EXPECT_TRUE(advise({.api = {.copies = 3, .bytes_to_device = 96}}).empty());
}

}  // namespace
}  // namespace warplab
