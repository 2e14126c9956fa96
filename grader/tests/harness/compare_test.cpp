#include "harness/compare.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "harness/statistics.hpp"

namespace warplab {
namespace {

using testing::HasSubstr;

// The complaint about n ones of which those from `first_bad` on are `bad` instead.
std::string complaint(std::size_t n, std::size_t first_bad, float bad) {
  std::vector<float> got(n, bad);
  std::fill_n(got.begin(), first_bad, 1.0F);
  try {
    expect_observed(observe("sum", got), [](std::size_t) { return Expected(1, 1e-3); });
    return "";
  } catch (const CaseFailure& failure) {
    return failure.topic.text() + ": " + failure.what();
  }
}

const float kUnwritten = std::bit_cast<float>(kPoison);

TEST(Compare, PassesWithinTheToleranceAndNoFurther) {
  EXPECT_EQ(complaint(10, 0, 1.0005F), "");
  EXPECT_THAT(complaint(10, 9, 1.002F), HasSubstr("sum[9]: expected 1, got 1.00"));
}

TEST(Compare, NanAndInfinityFail) {
  EXPECT_THAT(complaint(10, 9, NAN), testing::StartsWith("wrong-output"));
  EXPECT_THAT(complaint(10, 9, INFINITY), testing::StartsWith("wrong-output"));
}

TEST(Compare, NamesThePattern) {
  EXPECT_THAT(complaint(1000, 0, kUnwritten), HasSubstr("unwritten: sum was never written"));
  EXPECT_THAT(complaint(1000, 500, kUnwritten), HasSubstr("half the output was never written"));
  EXPECT_THAT(complaint(1000, 896, 2), HasSubstr("only the last 104 are wrong: that is n % 128"));
  EXPECT_THAT(complaint(50'000, 1024, kUnwritten), HasSubstr("only the first 1,024 of 50,000"));
}

TEST(Patterns, HalvesAddUpExactlyInAnyOrder) {
  Random random(7);
  for (int round = 0; round < 20; ++round) {
    std::vector<float> values = random.values(random.between(1, 50'000), Pattern::kHalves);
    double exact = 0;
    for (const float value : values) {
      ASSERT_NE(value, 0);  // so a dropped element always shows
      exact += value;
    }
    for (std::size_t i = 1; i < values.size(); ++i) {
      std::swap(values[i], values[random.between(0, i)]);
    }
    float rounded = 0;
    for (const float value : values) rounded += value;
    EXPECT_EQ(rounded, exact);
  }
}

TEST(Statistics, OutliersMoveNeitherMedianNorSpread) {
  const Samples samples{{99, 100, 101, 102, 98, 5000, 0}};
  EXPECT_EQ(samples.median(), 100);
  EXPECT_DOUBLE_EQ(samples.spread(), 0.02);
}

}  // namespace
}  // namespace warplab
