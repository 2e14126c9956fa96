// The instructor's commands as they are typed, on the sample class.
#include <fmt/core.h>
#include <unistd.h>

#include "classroom/intake/archive.hpp"
#include "classroom/sandbox/sandbox.hpp"
#include "tests/classroom/expectations.hpp"
#include "tests/classroom/small_course.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

class InstructorCommands : public testing::Test {
 protected:
  Outcome warplab(std::vector<std::string> arguments,
                  const std::map<std::string, std::string>& environment = {}) const {
    arguments.insert(arguments.begin(), installation().programs / "cli/warplab");
    return run_process({arguments, environment, folder_.path()});
  }

  TemporaryFolder folder_;
  fs::path examples_ = installation().course_root / "examples";
  std::vector<std::string> grade_{"grade", examples_ / "class", "--out",   "my results", "--lab",
                                  "5",     "--backend",         "emulator"};
};

TEST_F(InstructorCommands, GradeResumeReplayAndExport) {
  const Outcome first = warplab(grade_);
  ASSERT_EQ(first.exit_code, 0) << first.output << first.errors;
  EXPECT_CONTAINS(first.output, "student05/sum_final.cu");
  const std::string grades = read_file(folder_.path() / "my results/grades.csv");
  for (const char* row : {"student01,35,35,", "student02,0,0,", "student04,0,0,"}) {
    EXPECT_CONTAINS(grades, row);
  }
  EXPECT_CONTAINS(read_file(folder_.path() / "my results/summary.html"), "not-repeatable 1");

  EXPECT_CONTAINS(warplab(grade_).errors, "0 distinct answers still to grade");
  EXPECT_EQ(read_file(folder_.path() / "my results/grades.csv"), grades);

  const Outcome replayed = warplab({"replay", "my results", "student01"});
  EXPECT_EQ(replayed.exit_code, 0) << replayed.output << replayed.errors;
  EXPECT_LACKS(replayed.output, "has changed");

  EXPECT_EQ(
      warplab({"export", "canvas", "my results", examples_ / "canvas-gradebook.csv"}).exit_code, 0);
  EXPECT_CONTAINS(read_file(folder_.path() / "my results/canvas-upload.csv"),
                  "student01,Sample,35\n");
}

// Version 1 wrote this folder. Then two rows of grades.csv were corrected, and a row and a column
// added.
TEST_F(InstructorCommands, AFolderOfVersion1OpensWithItsCorrections) {
  const fs::path archive = installation().course_root / "grader/tests/classroom/version1.tar.gz";
  ASSERT_TRUE(run_process({{"tar", "xzf", archive}, {}, folder_.path()}).succeeded());
  const auto book = [](const std::vector<std::string>& grades) {
    return fmt::format("Student,ID,Lab (5)\none,11,{}\ntwo,12,{}\nthree,13,{}\nfour,14,{}\n",
                       grades[0], grades[1], grades[2], grades[3]);
  };
  write_file(folder_.path() / "book.csv", book({"", "", "", ""}));
  for (const std::vector<std::string>& command : std::vector<std::vector<std::string>>{
           {"replay", "results", "two"},
           {"grade", "download", "--out", "results", "--backend", "emulator"},
           {"grade", "--out", "results"}}) {
    const Outcome outcome = warplab(command);
    EXPECT_EQ(outcome.exit_code, 0) << outcome.output << outcome.errors;
    EXPECT_LACKS(outcome.output, "work has changed");
    EXPECT_EQ(warplab({"export", "canvas", "results", "book.csv"}).exit_code, 0);
    EXPECT_EQ(read_file(folder_.path() / "results/canvas-upload.csv"),
              book({"12.5", "0", "20", "25"}));
  }
  const std::string grades = read_file(folder_.path() / "results/grades.csv");
  EXPECT_CONTAINS(grades, "one,12.5,appeal granted,12.5,");
  EXPECT_CONTAINS(grades, "by e-mail");
  EXPECT_EQ(ArchiveReader(folder_.path() / "results/canvas-feedback.zip")
                .next()
                .value_or(ArchiveEntry{})
                .name,
            "one_11_901_feedback.html");
}

TEST_F(InstructorCommands, GradeRefusesWithoutASandbox) {
  const Outcome outcome = warplab(grade_, {{"PATH", folder_.path()}});
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_CONTAINS(outcome.errors, "apt install bubblewrap");
  EXPECT_FALSE(fs::exists(folder_.path() / "my results"));
}

// With this build standing in for the one that setup.sh makes, which gradescope_test.sh covers.
TEST_F(InstructorCommands, GradescopesScriptGradesAsNobody) {
  if (::geteuid() != 0) GTEST_SKIP() << "Gradescope's scripts run as root";
  if (!run_process(unprivileged_user()({{"test", "-x", installation().worker}}, {})).succeeded()) {
    GTEST_SKIP() << "the user nobody cannot reach this checkout";
  }
  ASSERT_EQ(warplab({"export", "gradescope", "--lab", "5"}).exit_code, 0);
  const fs::path root = folder_.path();
  ArchiveReader zip(root / "autograder.zip");
  while (const std::optional<ArchiveEntry> entry = zip.next()) {
    if (entry->name == "run_autograder") zip.save(*entry, root / entry->name);
  }
  write_files(
      root,
      {{"submission/hw/fast_sum.cu", read_file(examples_ / "class/student01/fast_sum.cu")},
       {"submission/block_sum.cu", "#include \"" + (root / "results/canary").string() + "\"\n"},
       {"results/canary", "the_canary"},
       {"source/course/build/empty", ""}});
  fs::permissions(root, fs::perms::others_read | fs::perms::others_exec, fs::perm_options::add);
  fs::create_directory_symlink(installation().programs, root / "source/course/build/grader");

  const Outcome outcome = run_process({{"bash", root / "run_autograder"}, {{"AUTOGRADER", root}}});
  ASSERT_EQ(outcome.exit_code, 0) << outcome.errors;
  const std::string results = read_file(root / "results/results.json");
  EXPECT_CONTAINS(results, "\n \"score\": 35,");
  EXPECT_CONTAINS(results, "Permission denied");
  EXPECT_LACKS(results, "the_canary");
}

}  // namespace
}  // namespace warplab
