#include "student/workspace.hpp"

#include <gmock/gmock.h>

#include "student/editor.hpp"
#include "student/hints.hpp"
#include "support/process.hpp"

namespace warplab {
namespace {

class StudentLoop : public testing::Test {
 protected:
  StudentLoop() {
    const Task hinted{
        .name = "first",
        .points = 10,
        .hints = {
            {{}, "gentle"}, {{}, "blunt"}, {Topic("race"), "barrier"}, {Topic("slow"), "wide"}}};
    workspace_.course = {root_,
                         {{.name = "01_lab",
                           .folder = root_ / "labs/01_lab",
                           .tasks = {hinted, {.name = "second"}}}}};
    tasks_ = workspace_.course.select("");
    for (const Selection& task : tasks_) {
      write_scratch_file(workspace_.file_of(task), "// TODO\n");
      write_scratch_file(root_ / "grader/skeletons/01_lab" / task.task->file_name(), "// TODO\n");
    }
  }

  void edit(int task, const std::string& text) {
    write_scratch_file(workspace_.file_of(tasks_[task]), text);
  }

  void commit_all() {
    const Outcome outcome =
        run_process({{"sh", "-c",
                      "git init -q && git add -A && git -c user.name=a -c user.email=a@example.com "
                      "-c commit.gpgsign=false commit -qm work"},
                     {},
                     root_});
    ASSERT_TRUE(outcome.succeeded()) << outcome.errors;
  }

  const TemporaryFolder folder_;
  const fs::path root_ = folder_.path() / "my labs";
  Workspace workspace_{.root = root_};
  std::vector<Selection> tasks_;
};

TEST_F(StudentLoop, ResetKeepsEveryVersion) {
  edit(0, "one");
  const fs::path first = workspace_.reset(tasks_[0]);
  edit(0, "two");
  const fs::path second = workspace_.reset(tasks_[0]);
  EXPECT_EQ(workspace_.reset(tasks_[0]), "");
  EXPECT_EQ(read_file(first), "one");
  EXPECT_EQ(read_file(second), "two");
  EXPECT_EQ(read_file(workspace_.file_of(tasks_[0])), "// TODO\n");
}

TEST_F(StudentLoop, ResetLooksPastTheStudentsOwnCommits) {
  fs::rename(root_ / "grader/skeletons", root_ / "grader/other");
  commit_all();
  edit(0, "committed work");
  commit_all();
  EXPECT_EQ(read_file(workspace_.reset(tasks_[0])), "committed work");
  EXPECT_EQ(read_file(workspace_.file_of(tasks_[0])), "// TODO\n");
}

TEST_F(StudentLoop, ResetWorksFromTheFirstRunsCopies) {
  fs::remove_all(root_ / "grader");
  workspace_.keep_skeletons();
  edit(0, "work();");
  workspace_.keep_skeletons();
  workspace_.reset(tasks_[0]);
  EXPECT_EQ(read_file(workspace_.file_of(tasks_[0])), "// TODO\n");
}

TEST_F(StudentLoop, ResetChangesNothingWithoutASkeletonOrRoomForABackup) {
  edit(0, "work");
  write_scratch_file(workspace_.state(), "a file in the folder's way");
  EXPECT_ANY_THROW(workspace_.reset(tasks_[0]));
  fs::remove(workspace_.state());
  fs::remove_all(root_ / "grader");
  EXPECT_ANY_THROW(workspace_.reset(tasks_[0]));
  EXPECT_EQ(read_file(workspace_.file_of(tasks_[0])), "work");
}

TEST_F(StudentLoop, AResultHoldsUntilTheFileChanges) {
  edit(0, "done");
  workspace_.remember({.task = "first",
                       .status = Status::kPassed,
                       .correct = true,
                       .sources = {{"01_lab/first.cu", "", "done"}}});
  EXPECT_TRUE(workspace_.current_result(tasks_[0]));
  EXPECT_EQ(workspace_.next_task(tasks_).task->name, "second");
  edit(0, "changed");
  EXPECT_FALSE(workspace_.current_result(tasks_[0]));
}

TEST_F(StudentLoop, TheNextTaskIsTheOneBeingWorkedOn) {
  EXPECT_EQ(workspace_.next_task(tasks_).task->name, "first");
  edit(1, "begun();");
  EXPECT_EQ(workspace_.next_task(tasks_).task->name, "second");
}

TEST_F(StudentLoop, HintsComeOneAtATimeAndTheFailuresFirst) {
  const Task& task = *tasks_[0].task;
  const TaskResult racing{.status = Status::kFailed, .findings = {{"race"}}};
  EXPECT_THAT(take_hint(workspace_, task, racing).given, testing::ElementsAre("barrier"));
  EXPECT_EQ(take_hint(workspace_, task, racing).given.back(), "gentle");
  EXPECT_EQ(take_hint(workspace_, task, racing).left, 0U);
  EXPECT_FALSE(take_hint(workspace_, task, racing).is_new);
  const TaskResult slow{.status = Status::kPassed, .correct = true, .max_points = 10};
  EXPECT_EQ(take_hint(workspace_, task, slow).given.back(), "wide");
}

TEST_F(StudentLoop, AWorkspaceIsFoundFromInsideIt) {
  Course course = workspace_.course;
  course.labs.push_back({.name = "02_not_handed_out"});
  const std::optional<Workspace> found = find_workspace(course, root_ / "labs/01_lab");
  ASSERT_TRUE(found);
  EXPECT_EQ(found.value().root, root_);
  EXPECT_EQ(found.value().course.labs.size(), 1U);
  EXPECT_FALSE(find_workspace(course, folder_.path()));
}

TEST_F(StudentLoop, AnotherToolsCompileCommandsAreLeftAlone) {
  const fs::path commands = root_ / "compile_commands.json";
  write_compile_commands(workspace_);
  EXPECT_THAT(read_file(commands), testing::HasSubstr("my labs/labs/01_lab/second.cu"));
  write_scratch_file(commands, "[]");
  write_compile_commands(workspace_);
  EXPECT_EQ(read_file(commands), "[]");
}

}  // namespace
}  // namespace warplab
