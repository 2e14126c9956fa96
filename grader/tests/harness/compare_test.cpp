#include "harness/compare.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "harness/errors.hpp"
#include "harness/random.hpp"
#include "harness/statistics.hpp"

namespace warplab {
namespace {

using testing::HasSubstr;

// The complaint about n ones of which those from `first_bad` on are `bad` instead.
std::string complaint(std::size_t n, std::size_t first_bad, float bad) {
  std::vector<float> got(n, bad);
  std::fill_n(got.begin(), first_bad, 1.0F);
  try {
    Mismatches found;
    for (std::size_t i = 0; i < n; ++i) found.look_at(i, got[i], Expected(1, 1e-3));
    found.expect_none("sum", n);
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

TEST(Compare, TellsLargeIntegersAndStructsApart) {
  struct Pair {
    short left, right;
  };
  const auto fails_with = [](const char* text) {
    return testing::ThrowsMessage<CaseFailure>(HasSubstr(text));
  };
  EXPECT_THAT([] { expect_equal<std::int64_t>("key", {1LL << 60}, {(1LL << 60) + 1}); },
              fails_with("expected 1152921504606846977, got 1152921504606846976"));
  EXPECT_THAT([] { expect_equal<Pair>("pairs", {{1, 2}, {3, 4}}, {{1, 2}, {3, 5}}); },
              fails_with("pairs[1]: expected the bytes 03000500, got the bytes 03000400"));
  EXPECT_THAT([] { expect_equal<std::uint8_t>("bytes", {0xa5, 0xa5, 0xf5}, {1, 2, 3}); },
              fails_with("bytes was never written"));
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
