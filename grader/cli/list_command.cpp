// warplab list: the labs, their tasks and points, and what is next.
#include <fmt/core.h>

#include "cli/student_loop.hpp"
#include "reports/findings_text.hpp"
#include "reports/report_text.hpp"

namespace warplab {
namespace {

int list_tasks() {
  const Workspace workspace = open_workspace(true);
  const TextStyle style = output_style({});
  int earned = 0;
  int possible = 0;
  for (const Lab& lab : workspace.course.labs) {
    fmt::print("{}  {}\n", style.paint(Ink::kBold, lab.name), lab.title);
    for (const Task& task : lab.tasks) {
      const std::optional<TaskResult> result = workspace.current_result({&lab, &task});
      if (result) earned += result->points;
      possible += task.max_points();
      fmt::print("  {} {:<14} {:>3}/{:<3} {}\n", result ? status_mark(*result, style) : "·",
                 task.name, result ? std::to_string(result->points) : "-", task.max_points(),
                 standing_text(workspace, {&lab, &task}));
    }
  }
  fmt::print("\n{}/{} points at your last checks.\n", earned, possible);
  const Selection next = workspace.next_task(workspace.course.select(""));
  if (next.task != nullptr) {
    fmt::print("{} {}\n  Read {}\n  Edit {}\n  Run  {}\n", style.paint(Ink::kBold, "Next:"),
               next.task->title, place_text({workspace.labs() / next.lab->name / "README.md"}),
               place_text({workspace.file_of(next)}), typed_command("check " + next.task->name));
  } else {
    fmt::print("All done. To hand it in: {}\n", typed_command("submit"));
  }
  return 0;
}

}  // namespace

Subcommand list_command() {
  return {"list", "Show the labs, your points and what is next", {}, list_tasks};
}

}  // namespace warplab
