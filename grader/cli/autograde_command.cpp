// warplab autograde: what runs inside Gradescope's container.
#include <fmt/core.h>

#include <chrono>
#include <cstdlib>
#include <future>
#include <memory>

#include "classroom/handout/gradescope.hpp"
#include "classroom/intake/task_files.hpp"
#include "classroom/run/planning.hpp"
#include "classroom/sandbox/sandbox.hpp"
#include "cli/chosen_course.hpp"
#include "cli/instructor_options.hpp"
#include "grading/grader.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

struct AutogradeArguments {
  std::string submission;
  std::string results;
  std::vector<std::string> labs;
  int seconds = 540;  // Gradescope gives nothing at all for a run of over 10 minutes
};

constexpr int kContainerCompileSeconds = 120;

// Just below the container's memory, so that the kernel never has to choose whom to kill.
SandboxLimits container_limits() {
  constexpr int kOurOwnMegabytes = 32;
  SandboxLimits limits;
  const int available = usable_megabytes() - kOurOwnMegabytes;
  limits.is_all_the_memory = available < limits.memory_megabytes;
  limits.memory_megabytes = std::min(limits.memory_megabytes, available);
  return limits;
}

TaskResult grade_answer(const Grader& grader, const TaskFiles& files) {
  const TemporaryFolder work;
  for (const InputFile& source : files.sources) {
    write_scratch_file(work.path() / source.name, source.contents);
  }
  return grader.grade(files.selection, work.path());
}

int autograde(const AutogradeArguments& arguments) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  const Course course = course_for_grading();
  const TemporaryFolder staging;
  Answers answers = AnswerFinder(course, select_tasks(course, arguments.labs))
                        .find(take_inventory(arguments.submission, staging.path()));
  answers.review.insert(answers.review.end(), answers.notes.begin(), answers.notes.end());
  const Grader grader({.seed = random_seed(),
                       .cache = default_cache_folder(),
                       .confine = unprivileged_user(container_limits()),
                       .emulator_threads = 1,
                       .compile_seconds = kContainerCompileSeconds});
  Report report = grader.blank_report();
  for (const TaskFiles& files : answers.tasks) {
    const Selection& selection = files.selection;
    grader.prepare(*selection.lab);  // so that setting up leaves nothing to compile
    report.tasks.push_back({.lab = selection.lab->name,
                            .task = selection.task->name,
                            .title = selection.task->title,
                            .status = Status::kUngraded,
                            .max_points = selection.task->max_points(),
                            .explanation = "the autograder's time ran out"});
    files.hold.apply_to(report.tasks.back());
  }
  const auto write_results = [&] {
    const std::chrono::duration<double> taken = Clock::now() - start;
    write_file(arguments.results, gradescope_results(report, answers.review, taken.count()));
  };

  int status = 0;
  for (std::size_t i = 0; i < answers.tasks.size(); ++i) {
    const Hold& hold = answers.tasks[i].hold;
    if (!hold.reason.empty() && hold.kind == Hold::kAlways) continue;
    std::future<TaskResult> result =
        std::async(std::launch::async, [&] { return grade_answer(grader, answers.tasks[i]); });
    if (result.wait_until(start + std::chrono::seconds(arguments.seconds)) !=
        std::future_status::ready) {
      write_results();
      std::_Exit(0);  // which ends the task's processes too
    }
    report.tasks[i] = result.get();
    if (report.tasks[i].status == Status::kUngraded) {
      fmt::print(stderr, "warplab: {}: {}\n", report.tasks[i].task, report.tasks[i].explanation);
      status = 2;
    }
    hold.apply_to(report.tasks[i]);
  }
  write_results();
  return status;
}

}  // namespace

Subcommand autograde_command() {
  const auto arguments = std::make_shared<AutogradeArguments>();
  return {
      "autograde",
      "Grade one submission as root in Gradescope's container; its scripts call this",
      {{"SUBMISSION", "The folder with one student's files", &arguments->submission, true},
       {"--results", "The results.json to write", &arguments->results, true},
       labs_option(&arguments->labs),
       {"--seconds", "When to stop and report what is graded so far (540)", &arguments->seconds}},
      [arguments] { return autograde(*arguments); }};
}

}  // namespace warplab
