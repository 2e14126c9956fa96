#include "grading/validation.hpp"

#include <fmt/core.h>

#include <ranges>

#include "grading/checking.hpp"
#include "grading/lab_checks.hpp"
#include "grading/modules.hpp"
#include "grading/skeleton.hpp"
#include "grading/sources.hpp"

namespace warplab {
namespace {

std::string first_complaint(const TaskResult& result) {
  if (!result.failures.empty()) return result.failures[0].test + ": " + result.failures[0].message;
  if (result.speed) return fmt::format("it reaches {} of its speed tiers", result.speed->tier);
  return result.explanation;
}

std::string skeleton_problem(const Selection& selection, const GradingOptions& options,
                             const TaskResult& skeleton) {
  if (skeleton.status == Status::kPassed) return "the skeleton passes its checks";
  if (skeleton.status == Status::kFailed) {
    const std::string& text = skeleton.sources.front().text;
    if (!text.contains("TODO")) return "a skeleton needs a TODO";
    return fmt::format(
        "it has code in it. If students are meant to get this very text, add skeleton = \"{}\" "
        "to the task at {}",
        skeleton_hash(text), selection.lab->place(selection.task->line));
  }
  if (skeleton.status != Status::kNotStarted) return skeleton.explanation;
  const Compiler compiler(options.backend, options.cache);
  const Built built =
      build_module(compiler, selection, task_sources(selection, selection.lab->skeletons()));
  // Given code has variables that only the answer will use.
  if (!built.messages.empty() && selection.task->skeleton.empty())
    return "the skeleton compiles with warnings:\n" + built.messages;
  // Grading stops at "not started", so the checks are run here to show that they can fail.
  const Verdict verdict = run_checks(
      {.task = selection.task->name,
       .cases = build_checks(*selection.lab, check_sources(*selection.lab), options.cache),
       .modules = {built.output},
       .kernels = build_grader_kernels(compiler, *selection.lab),
       .seed = options.seed,
       .call_seconds = options.call_seconds});
  return verdict.count(CaseOutcome::kFailed) > 0 ? "" : "the checks let the empty skeleton pass";
}

}  // namespace

std::vector<std::string> task_problems(const Selection& selection, const GradingOptions& options,
                                       const TaskResult& skeleton, const TaskResult& solution) {
  const Lab* lab = selection.lab;
  const Task* task = selection.task;
  std::vector<std::string> problems;
  const auto report = [&](const char* folder, const std::string& file, const std::string& problem) {
    problems.push_back(fmt::format("{}/{}/{}: {}", folder, lab->name, file, problem));
  };
  if (task == &lab->tasks.front() && !fs::exists(lab->folder / "README.md")) {
    report("labs", "README.md", "the lab has no handout");
  }
  if (const std::string problem = skeleton_problem(selection, options, skeleton);
      !problem.empty()) {
    report("labs", task->file_name(), problem);
  }
  if (!solution.full_marks()) {
    report("solutions", task->file_name(),
           fmt::format("earns {}/{}: {}", solution.points, solution.max_points,
                       first_complaint(solution)));
  }
  if (!solution.speed) return problems;
  for (const auto& [tier, result] : std::views::zip(task->tiers, solution.speed->tiers)) {
    if (result.seconds > 0) continue;
    problems.push_back(fmt::format("{}: the checks of {} do not call time_trial{}",
                                   lab->place(tier.line), task->name,
                                   tier.workload.empty() ? "" : " for '" + tier.workload + "'"));
  }
  return problems;
}

}  // namespace warplab
