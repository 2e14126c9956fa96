// The timing protocol, against a stand-in worker whose clock the test sets.
#include "harness/measuring.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace warplab {
namespace {

class Measuring : public testing::Test {
 protected:
  // The stand-in takes a step's first argument as its microseconds, and its second as the
  // percentage by which that varies.
  static Step lasting(std::uint64_t microseconds, std::uint64_t noise = 0) {
    return {.arguments = {microseconds, noise}};
  }

  void time(const Step& submission, const Step& baseline) {
    time_trial(device_, "large", 100, [&](Device&, std::size_t) {
      return Trial{.submission = submission,
                   .baseline = [&] { return Steps{baseline}; },
                   .limit = [] { return Limit{"limit", {{lasting(40)}, {lasting(100)}}}; },
                   .refresh = [&] { ++refreshed_; },
                   .verify = [&](Device&, const Activity&) { EXPECT_EQ(++verified_, refreshed_); }};
    });
  }

  Session session_{{.worker = {{STAND_IN_WORKER}}, .call_seconds = 30}};
  Verdict verdict_;
  Device device_{session_, verdict_, 1};
  int refreshed_ = 0;
  int verified_ = 0;
};

TEST_F(Measuring, EveryTimedCallGetsNewInputsAndACheck) {
  time(lasting(125), lasting(1000));
  const Timing& timing = verdict_.timings.at(0);
  EXPECT_DOUBLE_EQ(timing.speedup(), 8);
  EXPECT_DOUBLE_EQ(timing.share(), 0.8);
  EXPECT_EQ(verdict_.review, "");
  EXPECT_EQ(verified_, timing.rounds + 1);  // and the warm-up
}

TEST_F(Measuring, SomeNoiseTakesMoreRounds) {
  time(lasting(125, 5), lasting(1000, 5));
  EXPECT_GT(verdict_.timings.at(0).rounds, 15);
  EXPECT_NEAR(verdict_.timings.at(0).speedup(), 8, 0.24);
}

TEST_F(Measuring, ANoisyBaselineIsTheMachinesFault) {
  EXPECT_THAT([&] { time(lasting(125), lasting(1000, 99)); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("too noisy")));
}

TEST_F(Measuring, ATimeFarBelowTheLimitEarnsNothingAndAsksForAHuman) {
  time(lasting(5), lasting(1000));
  EXPECT_TRUE(verdict_.timings.empty());
  EXPECT_THAT(verdict_.review, testing::HasSubstr("where limit allows"));
}

TEST_F(Measuring, ATimerThatLiesIsNoticed) {
  time({.arguments = {2000, 0, 125}}, lasting(1000));
  EXPECT_THAT(std::exchange(verdict_.review, {}), testing::HasSubstr("grader's own clock"));
  time(lasting(125), {.arguments = {200, 0, 1'000'000}});
  EXPECT_THAT(verdict_.review, testing::HasSubstr("grader's own clock"));
}

}  // namespace
}  // namespace warplab
