// warplab check: grades one person's work.
#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "cli/student_loop.hpp"
#include "reports/page.hpp"
#include "reports/report_text.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

struct CheckArguments {
  std::string lab;
  bool solutions = false;
  std::string source;
  std::string backend;
  std::optional<std::uint64_t> seed;
  std::string json;
  std::string html;
  bool gpu_only = false;

  bool is_own_work() const { return !solutions && source.empty(); }
};

// A mistyped folder must not pass for a student who handed in nothing.
void require_some_task(const std::vector<Selection>& tasks, const fs::path& work) {
  const auto file_of = [&](const Selection& task) {
    return work / task.lab->name / task.task->file_name();
  };
  if (std::any_of(tasks.begin(), tasks.end(),
                  [&](const Selection& task) { return fs::exists(file_of(task)); })) {
    return;
  }
  throw std::runtime_error(fmt::format(
      "{} {}. --source takes a folder laid out like labs/, with files such as {}{}", work.string(),
      fs::is_directory(work) ? "holds none of the tasks' files" : "is not a folder",
      file_of(tasks.front()).string(),
      fs::is_directory(work / "labs") ? ". Did you mean " + (work / "labs").string() + "?" : ""));
}

std::string next_steps_text(const Report& report, const CheckArguments& arguments) {
  const TaskResult* first = first_to_fix(report);
  if (first == nullptr || first->status == Status::kUngraded) return "";
  if (first->status == Status::kNotStarted) {
    return fmt::format("Read labs/{}/README.md. To recheck at every save: {}\n", first->lab,
                       typed_command("watch"));
  }
  std::string text = "Stuck? " + typed_command("hint " + first->task);
  if (arguments.html.empty()) {
    text += "    Pictures: " + typed_command("check " + first->task + " --html report.html");
  }
  return text + "\n";
}

// Both files replace what is there, and a slip of the shell's completion must not cost a kernel.
void refuse_source_file(const fs::path& output) {
  if (output.extension() == ".cu" || output.extension() == ".cuh") {
    throw std::runtime_error("a report would overwrite the source file " + output.string());
  }
}

int check(const CheckArguments& arguments) {
  refuse_source_file(arguments.json);
  refuse_source_file(arguments.html);
  const fs::path course_root = chosen_course_root();
  const Workspace workspace = arguments.is_own_work()
                                  ? open_workspace(true)
                                  : Workspace{load_course(course_root), course_root};
  const std::vector<Selection> tasks = workspace.course.select(arguments.lab);
  fs::path work = workspace.labs();
  if (arguments.solutions) {
    work = tasks.front().lab->solutions();
    if (!fs::is_directory(work))
      throw std::runtime_error("this copy of the course has no solutions");
  } else if (!arguments.source.empty()) {
    require_some_task(tasks, arguments.source);
    work = fs::absolute(arguments.source);
  }

  GradingOptions options = own_grading_options(arguments.backend);
  options.seed = arguments.seed.value_or(options.seed);
  options.gpu_only = arguments.gpu_only;
  const Report report = grade_tasks(options, tasks, [&](const Lab& lab) {
    if (arguments.solutions) return lab.solutions();
    // A lab that was taken has no files in the course.
    return arguments.is_own_work() && !fs::exists(work / lab.name) ? lab.skeletons() : work;
  });

  fmt::print("{}", report_text(report, output_style(work)));
  if (arguments.is_own_work() && installation().is_installed() &&
      workspace.root == installation().course_root) {
    fmt::print("These are the installed skeletons. For a copy to work in: warplab handout DIR\n");
  } else if (arguments.is_own_work()) {
    for (const TaskResult& result : report.tasks) workspace.remember(result);
    fmt::print("{}", next_steps_text(report, arguments));
  }
  std::fflush(stdout);
  if (!arguments.json.empty()) write_file(arguments.json, report_to_json(report));
  if (!arguments.html.empty()) write_file(arguments.html, report_page(report, "Warplab report"));
  return report.exit_status();
}

}  // namespace

Subcommand check_command() {
  const auto arguments = std::make_shared<CheckArguments>();
  return {"check",
          "Grade your work: correctness, then speed",
          {lab_argument(&arguments->lab, "all"),
           {"--solutions", "Grade the course's solutions", &arguments->solutions},
           {.name = "--source",
            .help = "Grade this folder, which is laid out like labs/",
            .target = &arguments->source,
            .excludes = "--solutions"},
           backend_option(&arguments->backend),
           {"--seed", "Repeat the inputs of an earlier check", &arguments->seed},
           {"--json", "Write the full result to this file", &arguments->json},
           {"--html", "Write a page with pictures to this file", &arguments->html},
           {"--gpu-only", "With a GPU, leave out the emulator's checks", &arguments->gpu_only}},
          [arguments] { return check(*arguments); }};
}

}  // namespace warplab
