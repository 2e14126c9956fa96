// Whole gradings on the emulator, for the outcomes that are not about a kernel's correctness.
#include "grading/grader.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "toolchain/installation.hpp"

namespace warplab {
namespace {

using testing::HasSubstr;

class Grading : public testing::Test {
 protected:
  void save(const std::string& name, const std::string& text) const {
    write_scratch_file(work() / "05_reduction" / name, text);
  }

  TaskResult grade() const {
    return Grader(options_).grade(course_.select("block_sum").front(), work());
  }

  TaskResult grade_body(const std::string& body) const {
    save("block_sum.cu",
         "#include \"reduction.cuh\"\n"
         "void block_sums(const float* in, std::size_t n, float* sums, int) {\n" +
             body + "\n}\n");
    return grade();
  }

  fs::path work() const { return folder_.path() / "my work"; }

  TemporaryFolder folder_;
  Course course_ = load_course(installation().course_root);
  std::string solution_ = read_file(course_.root / "solutions/05_reduction/block_sum.cu");
  GradingOptions options_{.seed = 1, .cache = default_cache_folder()};
};

TEST_F(Grading, AMissingFileIsNamed) {
  EXPECT_EQ(grade().status, Status::kMissing);
  EXPECT_THAT(grade().explanation, HasSubstr("05_reduction/block_sum.cu"));
}

TEST_F(Grading, ASkeletonIsNotStartedUnlessItIsBroken) {
  const std::string skeleton = read_file(course_.root / "labs/05_reduction/block_sum.cu");
  save("block_sum.cu", skeleton);
  EXPECT_EQ(grade().status, Status::kNotStarted);
  EXPECT_EQ(grade().explained_at.line, 5);
  save("block_sum.cu", skeleton + "oops\n");
  EXPECT_EQ(grade().status, Status::kCompileError);
}

TEST_F(Grading, OwnHeadersCountAndACopyOfTheInterfaceDoesNot) {
  save("block_sum.cu", "\xef\xbb\xbf#include \"my/tree.cuh\"  // 树形求和\r\n");
  save("my/tree.cuh", solution_);
  save("reduction.cuh", "#error not the course's\n");
  const TaskResult result = grade();
  EXPECT_TRUE(result.full_marks()) << result.explanation;
  ASSERT_EQ(result.sources.size(), 2);
  EXPECT_EQ(result.sources[1].path, "05_reduction/my/tree.cuh");

  save("my/tree.cuh", solution_ + "#error the cache must notice\n");
  EXPECT_EQ(grade().status, Status::kCompileError);
}

TEST_F(Grading, ACrashCostsItsCaseAndTheNextOnesRun) {
  solution_.replace(solution_.find("if (n == 0) return;"), 19, "if (n == 0) std::abort();");
  save("block_sum.cu", solution_);
  const TaskResult result = grade();
  ASSERT_EQ(result.failures.size(), 1);
  EXPECT_EQ(result.failures[0].test, "sizes_0_to_5");
  EXPECT_THAT(result.failures[0].message, HasSubstr("aborted"));
  EXPECT_FALSE(result.correct);
  EXPECT_EQ(result.points, 20);
  EXPECT_THAT(result.parts.at(1).failed, testing::ElementsAre("sizes_0_to_5"));
}

TEST_F(Grading, AFailedCheckCudaIsAFindingAtItsLine) {
  const TaskResult result = grade_body("check_cuda(cudaSetDevice(9));");
  ASSERT_FALSE(result.findings.empty());
  EXPECT_EQ(result.findings[0].kind.name(), "api-error");
  EXPECT_EQ(result.findings[0].file, "05_reduction/block_sum.cu");
  EXPECT_EQ(result.findings[0].line, 3);
}

TEST_F(Grading, AnEndlessHostLoopIsAHang) {
  options_.call_seconds = 1;
  EXPECT_EQ(grade_body("for (volatile bool on = true; on;) {}").failures.at(0).topic.name(),
            "hang");
}

TEST_F(Grading, WhatTheEmulatorLacksIsNotAZero) {
  const TaskResult result =
      grade_body("cudaGraph_t graph{};\ncudaGraphDebugDotPrint(graph, \"a\", 0);");
  EXPECT_EQ(result.status, Status::kUngraded);
  EXPECT_THAT(result.explanation, HasSubstr("cudaGraphDebugDotPrint"));
  EXPECT_EQ(result.explained_at.line, 4);
}

TEST_F(Grading, SleepingWithoutEndIsAHang) {
  options_.call_seconds = 1;
  EXPECT_EQ(
      grade_body("timespec ages{9999};\nnanosleep(&ages, nullptr);").failures.at(0).topic.name(),
      "hang");
}

TEST_F(Grading, TheSmallCasesAreReportedBeforeTheLargeOnesRun) {
  save("block_sum.cu", solution_);
  std::vector<int> passed;
  options_.before_large_case = [&](const TaskResult& so_far, const std::string&) {
    passed.push_back(so_far.cases_passed);
  };
  const int in_all = grade().cases_passed;
  EXPECT_THAT(passed, testing::ElementsAre(in_all - 1));
}

TEST_F(Grading, TheArenasHostTimeCounts) {
  std::string source = read_file(course_.root / "solutions/03_deep_copy/arena.cu");
  source.insert(source.find("  if (count == 0) return nullptr;"),
                "timespec nap{0, 200'000'000};\nif (count == 2000) nanosleep(&nap, nullptr);\n");
  write_scratch_file(work() / "03_deep_copy/arena.cu", source);
  const TaskResult result = Grader(options_).grade(course_.select("arena").front(), work());
  EXPECT_TRUE(result.correct);
  EXPECT_EQ(result.speed_points, 0);
}

TEST_F(Grading, ABrokenMachineIsNotAZero) {
  save("block_sum.cu", solution_);
  options_.cache = folder_.path() / "cache";
  options_.confine = [](const Command&, const Access&) { return Command{{"false"}}; };
  EXPECT_EQ(grade().status, Status::kUngraded);
  options_.confine = [](const Command& command, const Access& access) {
    return access.writable.empty() ? Command{{"false"}} : command;
  };
  EXPECT_THAT(grade().explanation, HasSubstr("the worker could not start"));
}

TEST_F(Grading, ASeedGivesTheSameReportOnAnyNumberOfCores) {
  solution_.replace(solution_.find("__syncthreads();"), 16, "");
  save("block_sum.cu", solution_);
  options_.emulator_threads = 1;
  const std::string alone = report_to_json({.tasks = {grade()}});
  options_.emulator_threads = 3;
  EXPECT_EQ(report_to_json({.tasks = {grade()}}), alone);
  EXPECT_EQ(report_to_json(report_from_json(alone)), alone);
  EXPECT_THAT(alone, HasSubstr("\"race\""));
}

TEST_F(Grading, SpeedIsMeasuredOnACard) {
  options_.backend = choose_backend("auto");
  if (!options_.backend.is_gpu()) GTEST_SKIP() << options_.backend.reason;
  const TaskResult result =
      Grader(options_).grade(course_.select("fast_sum").front(), course_.root / "solutions");
  EXPECT_TRUE(result.full_marks()) << result.explanation;
  EXPECT_EQ(result.speed.value_or(Speed()).basis, "measured");
}

}  // namespace
}  // namespace warplab
