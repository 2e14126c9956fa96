// The student's loop through the command line, with an installed Warplab outside the checkout.
#include <gmock/gmock.h>
#include <poll.h>

#include "support/descriptor.hpp"
#include "tests/student/installation.hpp"

namespace warplab {
namespace {

using testing::HasSubstr;
using testing::Not;

class Installed : public testing::Test {
 protected:
  Installed() { write_scratch_file(task_file_, source_in("labs")); }

  static std::string source_in(const char* folder) {
    return read_file(installation().course_root / folder / "05_reduction/block_sum.cu");
  }

  static std::string without_barrier() {
    std::string source = source_in("solutions");
    const std::string barrier = "__syncthreads();";
    return source.erase(source.find(barrier), barrier.size());
  }

  Outcome warplab(const std::vector<std::string>& arguments) const {
    return run_process(installed_command(arguments, root_));
  }

  const TemporaryFolder folder_;
  const fs::path root_ = folder_.path() / "my course";
  const fs::path task_file_ = root_ / "labs/05_reduction/block_sum.cu";
};

TEST_F(Installed, AFailureLeadsToItsHintAndCanBeReset) {
  write_scratch_file(task_file_, without_barrier());
  const Outcome check =
      warplab({"check", "block_sum", "--backend", "emulator", "--html", "a.html"});
  EXPECT_EQ(check.exit_code, 1) << check.errors;
  EXPECT_THAT(check.output,
              testing::ContainsRegex("\nlabs/05_reduction/block_sum.cu:[0-9]+: race"));
  EXPECT_THAT(read_file(root_ / "a.html"), HasSubstr("<b>race:</b>"));
  EXPECT_THAT(warplab({"list"}).output, HasSubstr("0/25  fails"));
  EXPECT_THAT(warplab({"hint"}).output, HasSubstr("__syncthreads()"));
  EXPECT_EQ(warplab({"reset", "block_sum"}).exit_code, 0);
  EXPECT_EQ(read_file(task_file_), source_in("labs"));
  EXPECT_EQ(read_file(root_ / ".warplab/backups/block_sum.1.cu"), without_barrier());
}

TEST_F(Installed, WatchRechecksASavedTask) {
  Pipe output;
  const Process watch(installed_command({"watch", "--backend", "emulator"}, root_),
                      {{1, output.writer.get()}});
  output.writer.close();
  const auto next_screen = [&] {
    std::string text;
    pollfd readable{output.reader.get(), POLLIN};
    while (text.find("Watching") == std::string::npos && ::poll(&readable, 1, 120'000) == 1 &&
           output.reader.read_some(text)) {
    }
    return text;
  };
  ASSERT_THAT(next_screen(), HasSubstr("block_sum  0/25  not started"));
  write_file(task_file_, source_in("solutions"));
  EXPECT_THAT(next_screen(), HasSubstr("block_sum  25/25  correct"));
}

TEST_F(Installed, SubmitPacksIncludedHeadersAndNothingElse) {
  write_scratch_file(task_file_, "#include \"mine.cuh\"\n");
  write_scratch_file(task_file_.parent_path() / "mine.cuh", "");
  write_scratch_file(task_file_.parent_path() / "private.txt", "");
  ASSERT_EQ(warplab({"submit"}).exit_code, 0);
  const std::string zip = read_file(root_ / "submission.zip");  // names are stored as they are
  EXPECT_THAT(zip, HasSubstr("labs/05_reduction/block_sum.cu"));
  EXPECT_THAT(zip, HasSubstr("labs/05_reduction/mine.cuh"));
  EXPECT_THAT(zip, Not(HasSubstr("private.txt")));
}

TEST_F(Installed, MistypedArgumentsCostNeitherPointsNorWork) {
  const Outcome wrong_folder = warplab({"check", "--source", "."});
  EXPECT_EQ(wrong_folder.exit_code, 2);
  EXPECT_THAT(wrong_folder.errors, HasSubstr("Did you mean ./labs?"));
  EXPECT_EQ(warplab({"check", "--html", task_file_}).exit_code, 2);
  EXPECT_EQ(warplab({"submit", "--out", task_file_}).exit_code, 2);
  EXPECT_EQ(read_file(task_file_), source_in("labs"));
}

TEST_F(Installed, SolutionsAreHiddenFromOtherUsers) {
  const fs::path home = fs::canonical(installed_warplab()).parent_path().parent_path();
  EXPECT_EQ(fs::status(home / "repository/solutions").permissions(), fs::perms::owner_all);
  for (const auto& entry : fs::recursive_directory_iterator(home / "repository/grader")) {
    const bool is_skeleton = entry.path().string().find("/skeletons/") != std::string::npos;
    EXPECT_TRUE(is_skeleton || entry.path().stem() == "calibrate" ||
                entry.path().extension() != ".cu")
        << entry.path();
  }
}

}  // namespace
}  // namespace warplab
