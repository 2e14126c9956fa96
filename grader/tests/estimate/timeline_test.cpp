#include "estimate/timeline.hpp"

#include <gtest/gtest.h>

#include <random>

namespace warplab::estimate {
namespace {

Estimate summary_of(const Timeline& timeline) {
  return timeline.summary([](Site site) { return SourceLine{"a.cu", static_cast<int>(site)}; });
}

TEST(Timeline, RunsOnePieceAtATimeOnEachEngineAndAccountsForAllItsTime) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    Timeline timeline;
    std::array<double, 4> stream_ends{};
    std::vector<Piece::Engine> engines;
    for (int i = 0; i < 60; ++i) {
      const std::size_t stream = random() % stream_ends.size();
      const Piece piece{engines.emplace_back(static_cast<Piece::Engine>(random() % 3)),
                        1.0 + random() % 9};
      timeline.spend_on_host("launches", 1, random() % 3);
      const double end = timeline.place(piece, stream_ends[stream], 2, "", stream);
      ASSERT_GE(end - piece.seconds, std::max(stream_ends[stream], timeline.host_time()));
      stream_ends[stream] = end;
    }
    const Estimate estimate = summary_of(timeline);
    for (std::size_t i = 0; i < engines.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const Period& a = estimate.periods[i];
        const Period& b = estimate.periods[j];
        ASSERT_TRUE(engines[i] != engines[j] || a.end <= b.start || b.end <= a.start) << seed;
      }
    }
    double total = 0;
    for (const TimeShare& share : estimate.shares) total += share.seconds;
    EXPECT_NEAR(total, estimate.seconds, 1e-9);
  }
}

TEST(Timeline, ChargesTheHostOnlyWhileTheCardIsIdle) {
  Timeline timeline;
  timeline.restart(5);
  timeline.spend_on_host("allocations", 7, 8);
  const Estimate estimate = summary_of(timeline);
  EXPECT_EQ(estimate.seconds, 3);
  EXPECT_EQ(estimate.shares.at(0).line, 7);
}

}  // namespace
}  // namespace warplab::estimate
