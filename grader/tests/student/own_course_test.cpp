// An instructor's own course, from `new` to a student's `git pull`, with an installed Warplab.
#include <gmock/gmock.h>

#include "tests/student/installation.hpp"

namespace warplab {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class OwnCourse : public testing::Test {
 protected:
  OwnCourse() {
    fs::create_directories(course_);
    EXPECT_EQ(warplab({"new", "11_scale"}).exit_code, 0);
    // The large cases take seconds each, and show nothing more here.
    const std::string checks = read_file(checks_);
    write_file(checks_, checks.substr(0, checks.find("LARGE_CASE")));
    const fs::path lab_file = course_ / "labs/11_scale/lab.toml";
    write_file(lab_file, replaced(read_file(lab_file), "tiers = ", "# "));
  }

  static std::string replaced(std::string text, const std::string& old, const std::string& with) {
    return text.replace(text.find(old), old.size(), with);
  }

  Outcome warplab(const std::vector<std::string>& arguments, const fs::path& folder = {}) const {
    return run_process(installed_command(arguments, folder.empty() ? course_ : folder));
  }

  static void git(const fs::path& folder, const std::string& commands) {
    const Outcome outcome = run_process(
        {{"sh", "-ec",
          "git() { command git -c user.name=x -c user.email=x@example.org \"$@\"; }; " + commands},
         {},
         folder});
    ASSERT_TRUE(outcome.succeeded()) << outcome.output << outcome.errors;
  }

  const TemporaryFolder folder_;
  const fs::path course_ = folder_.path() / "my course";
  const fs::path checks_ = course_ / "grader/checks/11_scale/checks.cpp";
  const fs::path solution_ = course_ / "solutions/11_scale/scale.cu";
  const fs::path published_ = folder_.path() / "published";
};

TEST_F(OwnCourse, IsValidatedAndEachMistakeHasItsLine) {
  EXPECT_THAT(warplab({"validate"}).output, HasSubstr("1 task is sound"));
  const fs::path skeleton = course_ / "labs/11_scale/scale.cu";
  write_file(skeleton, "constexpr int kThreads = 256;\n" + read_file(skeleton));
  const fs::path lab_file = course_ / "labs/11_scale/lab.toml";
  write_file(lab_file, replaced(read_file(lab_file), "sizes_0_to_5", "sizes_0_to_6"));
  EXPECT_THAT(warplab({"validate"}).output,
              ContainsRegex("lab.toml:9: .*Did you mean sizes_0_to_5"));
  EXPECT_THAT(warplab({"handout", published_}).errors, HasSubstr("may hold an answer"));
  write_file(checks_.parent_path() / "more.cpp", "\nint no_type = mistake;\n");
  const Outcome broken = warplab({"validate", "--course", course_}, "/");
  EXPECT_EQ(broken.exit_code, 1);
  EXPECT_THAT(broken.output, HasSubstr("11_scale/more.cpp:2:"));
}

TEST_F(OwnCourse, HiddenCasesCountInGradeAndStayOutOfTheHandout) {
  write_file(course_ / "solutions/11_scale/hidden/cases.cpp",
             "#include \"harness/checks.hpp\"\nTrial scaling(Device&, std::size_t);\n"
             "CHECK_CASE(scale, a_secret_size) { check_size(device, 777, scaling); }\n");
  const std::string flawed = replaced(read_file(solution_), "i < n", "i < n && n != 777");
  ASSERT_EQ(warplab({"handout", published_}).exit_code, 0);
  EXPECT_EQ(run_process({{"grep", "-r", "a_secret_size", published_}}).exit_code, 1);
  write_file(published_ / "labs/11_scale/scale.cu", flawed);
  EXPECT_THAT(warplab({"check"}, published_).output, HasSubstr("60/60"));

  write_file(folder_.path() / "class/first/scale.cu", flawed);
  write_file(folder_.path() / "class/second/scale.cu", read_file(solution_));
  const std::vector<std::string> grade{"grade", folder_.path() / "class", "--out",
                                       folder_.path() / "results"};
  EXPECT_THAT(warplab(grade, published_).errors, HasSubstr("is a handout"));
  const Outcome graded = warplab(grade);
  EXPECT_THAT(read_file(folder_.path() / "results/grades.csv"),
              ContainsRegex("first,[^\n]*,0,.*second,[^\n]*,60,"))
      << graded.errors;
  EXPECT_THAT(warplab(grade, "/").errors, HasSubstr("was graded for 11_scale/scale"));
}

TEST_F(OwnCourse, AStudentPullsANewLabAndAMendedOneAndKeepsTheirWork) {
  write_file(course_ / "labs/course.toml",
             "take = ['05_reduction', '04_coalescing']\npoints = { block_sum = 50 }\n");
  ASSERT_EQ(warplab({"handout", published_, "--lab", "scale"}).exit_code, 0);
  git(published_, "git init -q; git add -A; git commit -qm first; git clone -q . ../student");
  const fs::path student = folder_.path() / "student";
  const fs::path work = student / "labs/11_scale/scale.cu";
  write_file(work, "// committed\n");
  git(student, "git commit -qam work");
  write_file(work, read_file(solution_));

  const fs::path skeleton = course_ / "labs/11_scale/scale.cu";
  write_file(skeleton, replaced(read_file(skeleton), "TODO 1:", "TODO 1: Mended."));
  const Outcome update = warplab({"handout", published_, "--update", "--lab", "5"});
  EXPECT_THAT(update.output, HasSubstr("New labs:\n  05_reduction\nRepl")) << update.errors;
  EXPECT_THAT(warplab({"handout", published_, "--update", "--lab", "5"}).output,
              HasSubstr("is up to date"));
  git(published_, "git add -A; git commit -qm second");
  git(student, "git pull -q --no-rebase --no-edit");
  EXPECT_EQ(read_file(work), read_file(solution_));
  EXPECT_THAT(warplab({"list"}, student).output, Not(HasSubstr("coalescing")));

  write_file(student / "labs/05_reduction/block_sum.cu",
             read_file(installation().course_root / "solutions/05_reduction/block_sum.cu"));
  EXPECT_THAT(warplab({"check", "block_sum"}, student).output, HasSubstr("50/50"));
  EXPECT_EQ(warplab({"reset", "scale"}, student).exit_code, 0);
  EXPECT_EQ(read_file(work), read_file(skeleton));
}

}  // namespace
}  // namespace warplab
