// warplab validate: proves the course itself.
#include <fmt/core.h>

#include <map>
#include <memory>

#include "cli/student_loop.hpp"
#include "grading/mutants.hpp"
#include "grading/validation.hpp"
#include "reports/wording.hpp"
#include "support/parallel.hpp"

namespace warplab {
namespace {

struct ValidateArguments {
  std::string lab;
  std::string backend;
  bool mutants = false;
  int sample = 0;
  std::optional<std::uint64_t> seed;
};

// Whether the checks notice each mechanical edit of the solutions.
int try_mutants(const std::vector<Selection>& tasks, GradingOptions options, int sample) {
  std::vector<Mutant> mutants;
  for (const Selection& task : tasks) {
    const std::vector<Mutant> more = mutants_of(task);
    mutants.insert(mutants.end(), more.begin(), more.end());
  }
  if (sample > 0) keep_a_sample(mutants, sample, options.seed);
  options.emulator_threads = 1;
  const Grader grader(options);
  std::vector<TaskResult> results(mutants.size());
  {
    Progress progress("Trying edits", mutants.size());
    for_each_in_parallel(mutants.size(), usable_cores(), [&](std::size_t i) {
      progress.show(mutants[i].place);
      results[i] = grade_mutant(grader, mutants[i]);
      progress.finish(mutants[i].place);
    });
  }
  std::map<std::string, std::size_t> outcomes;
  for (std::size_t i = 0; i < mutants.size(); ++i) {
    const Mutant& mutant = mutants[i];
    if (results[i].status == Status::kUngraded) {
      ++outcomes["ungraded"];
      fmt::print("{}: not graded: {}\n  {}\n", mutant.place, mutant.edit, results[i].explanation);
    } else if (!results[i].full_marks()) {
      ++outcomes[results[i].status == Status::kCompileError ? "broken" : "noticed"];
    } else if (mutant.why_harmless.empty()) {
      ++outcomes["missed"];
      fmt::print("{}: still earns full marks: {}\n", mutant.place, mutant.edit);
    } else {
      ++outcomes["harmless"];
      fmt::print("{}: harmless: {}\n  {}\n", mutant.place, mutant.edit, mutant.why_harmless);
    }
  }
  fmt::print(
      "{}: {} lose points, {} do not compile, {} are harmless, {} are missed, with --seed {}\n",
      counted(mutants.size(), "edit"), outcomes["noticed"], outcomes["broken"],
      outcomes["harmless"], outcomes["missed"], options.seed);
  if (outcomes["missed"] > 0) {
    fmt::print(
        "Add a case for each missed edit. If it changes no result, say why in solutions/LAB/{}.\n",
        kHarmlessEditsFile);
  }
  return outcomes["ungraded"] > 0 ? 2 : outcomes["missed"] > 0 ? 1 : 0;
}

bool is_sound(const std::function<void()>& reading) try {
  reading();
  return true;
} catch (const Interrupted&) {
  throw;
} catch (const std::runtime_error& mistake) {
  fmt::print("{}\n", mistake.what());
  return false;
}

int validate(const ValidateArguments& arguments) {
  const fs::path root = chosen_course_root();
  if (is_handout(root))
    throw std::runtime_error("this copy of the course has no solutions to validate");
  Course course;
  if (!is_sound([&] { course = load_course(root); })) return 1;
  const std::vector<Selection> tasks = course.select(arguments.lab);
  GradingOptions options = own_grading_options(arguments.backend);
  options.seed = arguments.seed.value_or(options.seed);
  if (arguments.sample < 0 || (arguments.sample > 0 && !arguments.mutants)) {
    throw std::runtime_error("--sample takes a number above 0, and goes with --mutants");
  }
  const Grader grader(options);
  const auto prepare = [&](std::size_t i) { grader.prepare(*tasks[i].lab); };
  if (!is_sound([&] { for_each_in_parallel(tasks.size(), usable_cores(), prepare); })) return 1;
  const Report skeletons = grade_tasks(options, tasks, &Lab::skeletons);
  const Report solutions = grade_tasks(options, tasks, &Lab::solutions);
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
      "{} sound, on {}: each skeleton compiles cleanly and fails its checks, and "
      "the solutions earn {}/{}.\n",
      tasks.size() == 1 ? "1 task is" : fmt::format("{} tasks are", tasks.size()),
      options.backend.description(), solutions.points(), solutions.max_points());
  std::fflush(stdout);
  return arguments.mutants ? try_mutants(tasks, options, arguments.sample) : 0;
}

}  // namespace

Subcommand validate_command() {
  const auto arguments = std::make_shared<ValidateArguments>();
  return {"validate",
          "Prove the course: sound lab.toml files, skeletons that fail, solutions that pass",
          {lab_argument(&arguments->lab, "all"),
           backend_option(&arguments->backend),
           {"--mutants",
            "Also edit each solution in many ways, and list the edits that the checks miss",
            &arguments->mutants},
           {"--sample", "With --mutants: try only this many edits, chosen by the seed",
            &arguments->sample},
           {"--seed", "Repeat the inputs and the sample of an earlier run", &arguments->seed}},
          [arguments] { return validate(*arguments); }};
}

}  // namespace warplab
