#include "cli/student_loop.hpp"

#include <unistd.h>

#include <map>
#include <mutex>
#include <ranges>
#include <stdexcept>

#include "reports/report_text.hpp"
#include "reports/wording.hpp"
#include "student/editor.hpp"
#include "support/parallel.hpp"
#include "toolchain/installation.hpp"

namespace warplab {

Workspace open_workspace(bool skeletons_will_do) {
  const Course course = load_course(chosen_course_root());
  const std::optional<Workspace> own =
      installation().is_installed() && course.root == installation().course_root
          ? find_workspace(course, fs::current_path())
          : Workspace{course, course.root};
  if (own) {
    own->keep_skeletons();
    write_compile_commands(*own);
    return *own;
  }
  if (skeletons_will_do) return {course, course.root};
  throw std::runtime_error(
      "there is no labs folder here or above. Go to your copy of the course, or make one: "
      "warplab handout DIR");
}

std::string typed_command(const std::string& arguments) {
  return (installation().is_installed() ? "warplab " : "./warplab ") + arguments;
}

TextStyle output_style(const fs::path& work) {
  return {.color = wants_color(STDOUT_FILENO), .work = work};
}

std::string standing_text(const Workspace& workspace, const Selection& task) {
  if (const auto result = workspace.current_result(task)) return verdict_text(*result);
  if (!fs::exists(workspace.labs() / task.lab->name)) return "taken from Warplab";
  if (!fs::exists(workspace.file_of(task))) return "no file " + task.task->file_name();
  return workspace.is_untouched(task) ? "not started" : "not checked since it changed";
}

Option lab_argument(std::string* lab, const std::string& when_absent) {
  return {.name = "LAB",
          .help = "A lab or a task: 5, reduction, fast_sum or its path. Otherwise " + when_absent,
          .target = lab};
}

GradingOptions own_grading_options(const std::string& backend) {
  return {
      .backend = choose_backend(backend), .seed = random_seed(), .cache = default_cache_folder()};
}

Report grade_tasks(GradingOptions options, const std::vector<Selection>& tasks,
                   const std::function<fs::path(const Lab&)>& work_of) {
  Progress progress("Checking", tasks.size());
  std::map<std::string, std::once_flag> said;
  for (const Selection& selection : tasks) said[selection.task->name];
  options.before_large_case = [&](const TaskResult& so_far, const std::string& name) {
    progress.show(so_far.task, name);
    const auto say = [&] {
      const auto is_it = [&](const Selection& task) { return task.task->name == so_far.task; };
      const fs::path work = work_of(*std::ranges::find_if(tasks, is_it)->lab);
      progress.say(early_text(so_far, {.color = wants_color(STDERR_FILENO), .work = work}));
    };
    std::call_once(said.at(so_far.task), say);
  };
  const Grader grader(std::move(options));
  Report report = grader.blank_report();
  report.tasks.resize(tasks.size());
  // The student waits for word on the file that was saved last.
  auto order = std::views::iota(0UZ, tasks.size()) | std::ranges::to<std::vector>();
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t index) {
    std::error_code missing;
    const auto& [lab, task] = tasks[index];
    return fs::last_write_time(work_of(*lab) / lab->name / task->file_name(), missing);
  });
  for_each_in_parallel(tasks.size(), usable_cores(), [&](std::size_t turn) {
    const Selection& selection = tasks[order[turn]];
    const std::string& name = selection.task->name;
    progress.show(name);
    const TaskResult& result = report.tasks[order[turn]] =
        grader.grade(selection, work_of(*selection.lab));
    if (tasks.size() > 1 && result.cases_passed + result.cases_failed > 0) {
      std::call_once(said.at(name),
                     [&] { progress.say(name + ": " + verdict_text(result) + ".\n"); });
    }
    progress.finish(name);
  });
  return report;
}

}  // namespace warplab
