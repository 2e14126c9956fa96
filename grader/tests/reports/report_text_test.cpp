#include "reports/report_text.hpp"

#include <gmock/gmock.h>

#include "grading/scoring.hpp"
#include "harness/random.hpp"
#include "reports/compile_errors.hpp"
#include "reports/test_tally.hpp"
#include "reports/wording.hpp"
#include "samples.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

TEST(ReportText, ARatioNeverContradictsItsTier) {
  Random random(5);
  for (int round = 0; round < 2000; ++round) {
    const double asked = 1 + random.between(1, 20'000) / 1000.0;
    const double seconds = 1e-5 / asked * (1 + 0.002 * random.values(1)[0]);
    const Speed speed = score_speed({.tiers = {{.speedup = asked, .points = 1}}},
                                    {{.seconds = seconds, .baseline_seconds = 1e-5}}, "measured");
    const TierResult& tier = speed.tiers[0];
    ASSERT_EQ(std::stod(speedup_text(speed.speedup, speed)) >= std::stod(tier.rule), tier.reached);
    const auto shown = [&](double time) {
      return std::stod(duration_text(time, speed.workloads[0], speed));
    };
    ASSERT_EQ(shown(seconds) <= shown(tier.seconds), tier.reached);
  }
}

TEST(ReportText, LeadsWithBrokenWorkRatherThanWorkNotBegun) {
  Report report{.backend = "emulator", .seed = 77};
  report.tasks = {sample_result(Status::kNotStarted), sample_result(Status::kFailed)};
  report.tasks[1].findings = {{"race", kSamplePath, 3, "two threads wrote"}};
  const std::string text = report_text(report, {.work = "labs"});
  EXPECT_THAT(text, StartsWith("✗ 04_coalescing/transpose"));
  EXPECT_THAT(text, HasSubstr("labs/04_coalescing/transpose.cu:3: race: two threads wrote\n"
                              "     3 | tile[x][y] = 0;\n"));
  EXPECT_THAT(text, HasSubstr("0/120 points on the emulator, with --seed 77"));
  EXPECT_THAT(text, Not(HasSubstr("\033")));
}

TEST(ReportText, FitsAScreenHoweverMuchFails) {
  TaskResult result = sample_result(Status::kFailed);
  for (int i = 0; i < 500; ++i) {
    result.findings.push_back({"race", kSamplePath, 2, "message", "cause", {kSamplePath, 3}});
    result.failures.push_back({std::to_string(i), "wrong-output", std::string(900, '\n')});
  }
  const std::string text = task_text(result);
  EXPECT_LE(split_lines(text).size(), 24U);
}

TEST(ReportText, NeutralizesTerminalControls) {
  TaskResult result = sample_result(Status::kFailed);
  result.failures = {{"Case", "crash",
                      "a\033[2Jb\xc2\x9b"
                      "c\rd 中文"}};
  EXPECT_THAT(task_text(result), HasSubstr("a [2Jb c d 中文"));
}

TEST(ReportText, QuotesOnlyTheResultsOwnSources) {
  const TemporaryFolder folder;
  write_scratch_file(folder.path() / "solution.cu", "the answer\n");
  TaskResult result = sample_result(Status::kFailed);
  result.findings = {{"race", folder.path() / "solution.cu", 1, "after a #line directive"}};
  EXPECT_THAT(task_text(result), Not(HasSubstr("the answer")));
}

TEST(ReportText, GivesTheBasisOfSpeedAndTheNextTier) {
  TaskResult result = sample_result(Status::kPassed);
  result.speed = sample_speed("estimated");
  result.advice = {{"bank-conflicts", kSamplePath, 3, "32 passes"}};
  const std::string text = task_text(result);
  EXPECT_THAT(text, HasSubstr("300 µs estimated, 4.00× the baseline, 50% of copy bandwidth"));
  EXPECT_THAT(text, HasSubstr("Next tier: 70% of copy bandwidth, which is 214 µs or less"));
  EXPECT_THAT(text, HasSubstr("transpose.cu:3: advice: 32 passes"));
}

TEST(ReportText, ShowsNoScoreForAFaultOfTheMachine) {
  TaskResult result = sample_result(Status::kUngraded);
  result.explanation = "the disk is full";
  const std::string text = report_text({.tasks = {sample_result(Status::kFailed), result}});
  EXPECT_THAT(text, StartsWith("? 04_coalescing/transpose  ?/60"));
  EXPECT_THAT(text, HasSubstr("the disk is full"));
  EXPECT_THAT(text, HasSubstr("(incomplete)"));
}

std::vector<std::string> errors_in(std::string_view output) {
  std::vector<std::string> errors;
  for (const Finding& error : compile_errors(output, sample_result({}).sources)) {
    errors.push_back(std::to_string(error.line) + " " + error.message);
  }
  return errors;
}

TEST(CompileErrors, DropWarningsAndKeepOneErrorALine) {
  EXPECT_THAT(
      errors_in("04_coalescing/transpose.cu(1): warning #177-D: variable unused\n"
                "04_coalescing/transpose.cu(2): error: identifier \"c\" is undefined\n"
                "      out[c] = in[r];\n"
                "04_coalescing/transpose.cu(2): error: identifier \"r\" is undefined\n"
                "04_coalescing/transpose.cu:3:10: fatal error: x.h: No such file\n"
                "2 errors detected in the compilation of \"04_coalescing/transpose.cu\".\n"),
      testing::ElementsAre("2 identifier \"c\" is undefined", "3 x.h: No such file"));
}

TEST(CompileErrors, MoveFromALibraryToTheLineThatUsedIt) {
  EXPECT_THAT(
      errors_in("/cuda/thrust/copy.h(91): error: no operator \"=\" matches\n"
                "          detected during:\n"
                "            instantiation of \"f\" at line 7 of /cuda/thrust/a.h\n"
                "            instantiation of \"g\" at line 3 of 04_coalescing/transpose.cu\n"),
      testing::ElementsAre("3 no operator \"=\" matches"));
  EXPECT_THAT(errors_in("04_coalescing/transpose.cu:2:5:   required from here\n"
                        "/usr/include/c++/vector:9:1: error: static assertion failed\n"),
              testing::ElementsAre("2 static assertion failed"));
}

TEST(CompileErrors, LoseThrustsInnerNamespace) {
  EXPECT_THAT(errors_in("04_coalescing/transpose.cu(2): error: thrust::THRUST_3_SM_8_NS::copy\n"),
              testing::ElementsAre("2 thrust::copy"));
}

TEST(CompileErrors, IncludeTheDeviceLinkers) {
  EXPECT_THAT(errors_in("nvlink error   : Undefined reference to '_Z5blendfff' in 'a.o'\n"),
              testing::ElementsAre("0 Undefined reference to '_Z5blendfff' in 'a.o'"));
}

TEST(TestTally, CountsCasesOnceAndACrashAsAFailure) {
  const std::string log =
      R"x({"result":"FAIL","stdout":"[       OK ] A.a (0 ms)\n[  FAILED  ] A.b (1 ms)\n)x"
      R"x([  SKIPPED ] A.c (0 ms)\n[  FAILED  ] 1 test, listed below:\n[  FAILED  ] A.b\n"})x"
      "\n"
      R"x({"result":"TIMEOUT","stdout":"[       OK ] B.a (3 ms)\n"})x"
      "\n"
      R"({"result":"OK","stdout":"100/100 points"})"
      "\n"
      R"({"result":"SKIP"})";
  EXPECT_EQ(tally_meson_log(log), (TestTally{.passed = 3, .failed = 2, .skipped = 2}));
}

}  // namespace
}  // namespace warplab
