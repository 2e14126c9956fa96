// warplab validate: proves the course itself.
#include <fmt/core.h>

#include <memory>

#include "cli/student_loop.hpp"
#include "grading/validation.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

struct ValidateArguments {
  std::string lab;
  std::string backend;
};

int validate(const ValidateArguments& arguments) {
  const fs::path root = installation().course_root;
  if (!fs::is_directory(root / "solutions")) {
    throw std::runtime_error("this copy of the course has no solutions to validate");
  }
  Course course;
  try {
    course = load_course(root);
  } catch (const std::runtime_error& unsound) {
    fmt::print("{}\n", unsound.what());
    return 1;
  }
  const std::vector<Selection> tasks = course.select(arguments.lab);
  const GradingOptions options = own_grading_options(arguments.backend);
  const Report skeletons = grade_tasks(options, tasks, root / "labs");
  const Report solutions = grade_tasks(options, tasks, root / "solutions");
  std::size_t count = 0;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    for (const std::string& problem :
         task_problems(tasks[i], options, skeletons.tasks[i], solutions.tasks[i])) {
      fmt::print("{}\n", problem);
      ++count;
    }
  }
  if (count > 0) {
    fmt::print("{} problem{}, with --seed {}\n", count, count == 1 ? "" : "s", options.seed);
    return solutions.exit_status() == 2 ? 2 : 1;
  }
  fmt::print(
      "{} tasks are sound, on {}: each skeleton compiles cleanly and fails its checks, and "
      "the solutions earn {}/{}.\n",
      tasks.size(), options.backend.description(), solutions.points(), solutions.max_points());
  return 0;
}

}  // namespace

Subcommand validate_command() {
  const auto arguments = std::make_shared<ValidateArguments>();
  return {"validate",
          "Prove the course: sound lab.toml files, skeletons that fail, solutions that pass",
          {lab_argument(&arguments->lab, "all"), backend_option(&arguments->backend)},
          [arguments] { return validate(*arguments); }};
}

}  // namespace warplab
