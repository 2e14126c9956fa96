// warplab watch: rechecks the task that was just saved.
#include <fmt/core.h>

#include <chrono>
#include <memory>
#include <thread>

#include "cli/student_loop.hpp"
#include "grading/sources.hpp"
#include "reports/findings_text.hpp"
#include "reports/report_text.hpp"

namespace warplab {
namespace {

// Polling, because change notifications do not cross NFS, WSL's drives or a container's mounts.
constexpr std::chrono::milliseconds kPollInterval(100);
constexpr std::chrono::milliseconds kSettlingTime(20);

struct WatchArguments {
  std::string lab;
  std::string backend;
};

std::string snapshot(const Selection& task, const Workspace& workspace) {
  std::string contents;
  try {
    for (const InputFile& source : task_sources(task, workspace.labs())) {
      contents += source.contents + '\0';
    }
  } catch (const std::exception& error) {
    return error.what();  // caught in mid-save, or a fault that the check will name
  }
  return contents;
}

void recheck(const Selection& task, const Workspace& workspace, GradingOptions options) {
  options.seed = random_seed();
  const Report report = grade_tasks(options, {task}, [&](const Lab&) { return workspace.labs(); });
  workspace.remember(report.tasks.front());
  const TextStyle style = output_style(workspace.labs());
  std::string text = style.color ? "\033[H\033[2J" : "\n";
  text += report_text(report, style);
  if (!report.tasks.front().full_marks()) {
    text += "Stuck? " + typed_command("hint " + task.task->name) + "\n";
  } else if (const Selection next = workspace.next_task(workspace.course.select("")); next.task) {
    text += "Next: " + place_text({workspace.file_of(next)}) + "\n";
  } else {
    text += "All done. To hand it in: " + typed_command("submit") + "\n";
  }
  fmt::print("{}{}\n", text, style.paint(Ink::kDim, "Watching for a save. Ctrl-C ends this."));
  std::fflush(stdout);
}

[[noreturn]] void watch(const WatchArguments& arguments) {
  const Workspace workspace = open_workspace();
  const std::vector<Selection> tasks = workspace.course.select(arguments.lab);
  const GradingOptions options = own_grading_options(arguments.backend);
  std::vector<std::string> checked;
  checked.reserve(tasks.size());
  for (const Selection& task : tasks) checked.push_back(snapshot(task, workspace));
  const Selection first = workspace.next_task(tasks);
  recheck(first.task != nullptr ? first : tasks.back(), workspace, options);

  for (;; std::this_thread::sleep_for(kPollInterval)) {
    for (std::size_t i = 0; i < tasks.size(); ++i) {
      const std::string now = snapshot(tasks[i], workspace);
      if (now == checked[i]) continue;
      // An editor may empty or remove a file on the way to saving it.
      std::this_thread::sleep_for(kSettlingTime);
      if (snapshot(tasks[i], workspace) != now) continue;
      checked[i] = now;
      recheck(tasks[i], workspace, options);
    }
  }
}

}  // namespace

Subcommand watch_command() {
  const auto arguments = std::make_shared<WatchArguments>();
  return {"watch",
          "Recheck a task whenever you save it",
          {lab_argument(&arguments->lab, "all"), backend_option(&arguments->backend)},
          [arguments]() -> int { watch(*arguments); }};
}

}  // namespace warplab
