// warplab hint: the next hint, chosen by what is wrong now.
#include <fmt/core.h>

#include <memory>

#include "cli/student_loop.hpp"
#include "reports/wording.hpp"
#include "student/hints.hpp"

namespace warplab {
namespace {

struct HintArguments {
  std::string lab;
  std::string backend;
};

int give_hint(const HintArguments& arguments) {
  const Workspace workspace = open_workspace();
  const std::vector<Selection> tasks = workspace.course.select(arguments.lab);
  const Selection task = workspace.next_task(tasks);
  if (task.task == nullptr) {
    fmt::print("Full marks: there is nothing left to hint at.\n");
    return 0;
  }
  std::optional<TaskResult> result = workspace.current_result(task);
  if (!result) {
    result = grade_tasks(own_grading_options(arguments.backend), {task}, [&](const Lab&) {
               return workspace.labs();
             }).tasks.front();
    workspace.remember(*result);
  }
  const TextStyle style = output_style({});
  fmt::print("{}: {}\n", style.paint(Ink::kBold, task.task->name), verdict_text(*result));
  if (result->full_marks()) return 0;

  const HintStep step = take_hint(workspace, *task.task, *result);
  for (std::size_t i = 0; i < step.given.size(); ++i) {
    const std::string text = wrapped(fmt::format("{}. {}", i + 1, step.given[i]), 3);
    const bool is_old = step.is_new && i + 1 < step.given.size();
    fmt::print("\n{}\n", is_old ? style.paint(Ink::kDim, text) : text);
  }
  if (step.left > 0) {
    fmt::print("\nAsk again for the next: {} left.\n", counted(step.left, "hint"));
  } else {
    fmt::print("\nNo more hints fit this result. See the usual mistakes in labs/{}/README.md.\n",
               task.lab->name);
  }
  return 0;
}

}  // namespace

Subcommand hint_command() {
  const auto arguments = std::make_shared<HintArguments>();
  return {"hint",
          "Get the next hint for what is wrong now",
          {lab_argument(&arguments->lab, "the task you edited last"),
           backend_option(&arguments->backend)},
          [arguments] { return give_hint(*arguments); }};
}

}  // namespace warplab
