#include "trace/stream.hpp"

#include <gtest/gtest.h>

#include <random>

#include "trace/fields.hpp"

namespace warplab {
namespace {

KernelRun sample_kernel() {
  KernelRun kernel{"add", {7, 1, 1}, {256, 2, 1}, 64, {"a.cu", 30}, 0.25};
  kernel.counts.atomic_conflicts = 1ULL << 60;
  kernel.lines = {{"a.cu", 4, {}, {{"global", true, 4, 0xffffffff, {900, 100, ~0ULL}}}}};
  return kernel;
}

TEST(Stream, EveryCountIsListedAsAField) {
  std::size_t fields = 0;
  for_each_field<Counts>([&](const char*, auto) { ++fields; });
  for_each_field<ApiCounts>([&](const char*, auto) { ++fields; });
  EXPECT_EQ(fields * sizeof(std::uint64_t), sizeof(Counts) + sizeof(ApiCounts));
}

TEST(Stream, KernelComesBackAsWritten) {
  const Trace trace = read_trace(encode_event(sample_kernel()));
  ASSERT_EQ(trace.kernels.size(), 1U);
  EXPECT_EQ(trace.kernels[0].seconds, 0.25);
  EXPECT_EQ(trace.kernels[0].counts.atomic_conflicts, 1ULL << 60);
  EXPECT_EQ(trace.kernels[0].lines.at(0).worst.at(0).addresses,
            sample_kernel().lines[0].worst[0].addresses);
  EXPECT_EQ(encode_event(trace.kernels[0]), encode_event(sample_kernel()));
}

TEST(Stream, ApiCountsAddUp) {
  const std::string event = encode_event(ApiCounts{.allocations = 2, .copies = 3});
  EXPECT_EQ(read_trace(event + event).api.copies, 6U);
}

TEST(Stream, OneMistakeIsOneFinding) {
  const Trace trace = read_trace(encode_event(Finding{"race", "a.cu", 3, "x", "", {"a.cu", 5}}) +
                                 encode_event(Finding{"race", "a.cu", 5, "y", "", {"a.cu", 3}}) +
                                 encode_event(Finding{"leak", "a.cu", 3, "z"}));
  ASSERT_EQ(trace.findings.size(), 2U);
  EXPECT_EQ(trace.findings[0].message, "x");
}

TEST(Stream, CutEventIsDroppedAndEarlierOnesKept) {
  const std::string event = encode_event(sample_kernel());
  for (std::size_t size = 0; size < event.size(); ++size) {
    EXPECT_EQ(read_trace(event + event.substr(0, size)).kernels.size(), 1U);
  }
}

TEST(Stream, DamageNeverReachesEarlierEvents) {
  std::mt19937 random(1);
  const std::string event = encode_event(sample_kernel());
  for (int round = 0; round < 2000; ++round) {
    std::string damaged = event;
    for (int hit = 0; hit < 4; ++hit)
      damaged[random() % event.size()] = static_cast<char>(random());
    EXPECT_EQ(read_trace(event + damaged).kernels.at(0).name, "add");
  }
}

}  // namespace
}  // namespace warplab
