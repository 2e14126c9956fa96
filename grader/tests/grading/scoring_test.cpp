#include "grading/scoring.hpp"

#include <gtest/gtest.h>

#include "grading/skeleton.hpp"
#include "grading/tier_proposal.hpp"
#include "harness/random.hpp"

namespace warplab {
namespace {

const Task kTimed{.tiers = {{"large", 2, 0, 1}, {"large", 0, 0.8, 2}, {"small", 1.5, 0, 4}}};

int points_at(double large_seconds, double small_seconds, double baseline = 10) {
  return points_for(score_speed(
      kTimed,
      {{"large", "", "", large_seconds, baseline, 1}, {"small", "", "", small_seconds, 3, 1}},
      "measured"));
}

TEST(Scoring, EachWorkloadHasItsOwnLadder) {
  EXPECT_EQ(points_at(10, 3), 0);
  EXPECT_EQ(points_at(5, 3), 1);
  EXPECT_EQ(points_at(1.2, 3), 3);
  EXPECT_EQ(points_at(10, 2), 4);
  EXPECT_EQ(points_for(score_speed(kTimed, {}, "measured")), 0);
}

TEST(Scoring, FasterNeverEarnsLessAndTheBaselineEarnsNothing) {
  Random random(3);
  for (int round = 0; round < 1000; ++round) {
    const double baseline = 1 + 0.01 * random.between(0, 1000);
    const double seconds = 0.01 * random.between(50, 1200);
    EXPECT_GE(points_at(seconds * 0.9, 3, baseline), points_at(seconds, 3, baseline));
    EXPECT_EQ(points_at(baseline, 3, baseline), 0);
  }
}

TEST(Scoring, NoticesACardThatCannotShowTheSpeedup) {
  EXPECT_TRUE(tiers_are_reachable(kTimed, {{"large", "", "", 1, 10, 1}}));
  EXPECT_FALSE(tiers_are_reachable(kTimed, {{"large", "", "", 1, 1.5, 1}}));
}

TEST(Scoring, DoubtsAFarBetterTimeThanTheEstimateOnlyWhereItEarnsMore) {
  const auto doubt = [](double measured, double estimated) {
    return beyond_the_estimate(kTimed, {{"large", "", "", measured, 10, 1}},
                               {{"large", "", "", estimated, 10, 1}});
  };
  EXPECT_NE(doubt(1.2, 4), "");
  EXPECT_EQ(doubt(1.2, 3), "");
  EXPECT_EQ(doubt(6, 60), "");
  EXPECT_EQ(doubt(60, 1.2), "");
}

const Lab kLab{.name = "01_lab", .folder = "/absent/labs/01_lab"};
const Task kInParts{.points = 20,
                    .parts = {{"first", 12}, {"edge", 5, 0, {"b"}}, {"large", 3, 0, {"c"}}}};

int points_with(const Task& task, std::array<CaseOutcome, 3> outcomes, Topic topic = "crash") {
  const bool parts = !task.parts.empty();
  const Verdict verdict{.cases = {{"a", 0, outcomes[0]},
                                  {"b", parts ? 1U : 0, outcomes[1]},
                                  {"c", parts ? 2U : 0, outcomes[2]}},
                        .failures = {{"b", topic}}};
  int points = 0;
  for (const PartResult& part : score_parts({&kLab, &task}, verdict)) points += part.points;
  return points;
}

TEST(Scoring, LaterPartsCountOnlyWithTheFirst) {
  using enum CaseOutcome;
  EXPECT_EQ(points_with(kInParts, {kPassed, kFailed, kPassed}), 15);
  EXPECT_EQ(points_with(kInParts, {kPassed, kFailed, kNotRun}), 12);
  EXPECT_EQ(points_with(kInParts, {kFailed, kPassed, kPassed}), 0);
  EXPECT_EQ(points_with(kInParts, {kPassed, kFailed, kPassed}, "host-work"), 0);
  EXPECT_EQ(points_with({.points = 20}, {kPassed, kFailed, kPassed}), 0);
}

TEST(Scoring, APartCannotListACaseThatDoesNotExist) {
  const TemporaryFolder root;
  const Lab lab{.name = "01_lab", .folder = root.path() / "labs/01_lab"};
  const Verdict lacking{.cases = {{"a"}, {"b", 1}}};
  EXPECT_NO_THROW(score_parts({&lab, &kInParts}, lacking)) << "a student lacks the hidden cases";
  fs::create_directories(lab.solutions() / lab.name);
  EXPECT_THROW(score_parts({&lab, &kInParts}, lacking), std::runtime_error);
}

TEST(Skeleton, IsNotStartedUntilItHasAStatement) {
  const std::string skeleton =
      "int f() {\r\n  // TODO 1: Do this; then\r\n  // that. More.\r\n  return {};\r\n}";
  const Todo todo = todo_if_not_started({}, skeleton).value_or(Todo());
  EXPECT_EQ(todo.line, 2);
  EXPECT_EQ(todo.text, "TODO 1: Do this; then that.");
  EXPECT_FALSE(todo_if_not_started({}, skeleton + "\nint g;"));
  EXPECT_FALSE(todo_if_not_started({}, "int f() {}"));
}

TEST(Skeleton, WithGivenCodeIsNotStartedUntilItChanges) {
  const std::string skeleton = "constexpr int kTile = 32;\n// TODO 1: Fill the tile.\n";
  const Task task{.skeleton = skeleton_hash(skeleton)};
  EXPECT_EQ(todo_if_not_started(task, skeleton).value_or(Todo()).line, 2);
  EXPECT_TRUE(todo_if_not_started(task,
                                  "\xef\xbb\xbf"
                                  "constexpr int kTile = 32;\r\n// TODO 1: Fill the tile.\r\n"));
  EXPECT_FALSE(todo_if_not_started(task, skeleton + "int more;"));
}

TEST(TierProposal, PartsVersionsWhereverAGapDoesAndNowhereElse) {
  Random random(5);
  for (int round = 0; round < 200; ++round) {
    std::vector<Timing> timings;
    for (double seconds = 1000; timings.size() < 5;) {
      seconds /= random.between(0, 1) == 0 ? 1.1 : 1.35 + 0.01 * random.between(0, 200);
      timings.push_back({"large", "", "", seconds, 1000, 20});
    }
    const Task task{.tiers = propose_tiers(timings, 40)};
    Timing slower{"large", "", "", 1000, 1000, 20};
    for (const Timing& timing : timings) {
      const int gain = score_speed(task, {timing}, "").tier - score_speed(task, {slower}, "").tier;
      EXPECT_EQ(gain, slower.seconds / timing.seconds >= kSmallestGap ? 1 : 0)
          << tiers_text(task.tiers);
      slower = timing;
    }
    EXPECT_EQ(task.max_points(), task.tiers.empty() ? 0 : 40);
  }
}

}  // namespace
}  // namespace warplab
