#include "grading/validation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grading/checking.hpp"
#include "grading/modules.hpp"
#include "grading/sources.hpp"
#include "toolchain/installation.hpp"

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
    return "a skeleton needs a TODO, and no statement but `return {};`";
  }
  if (skeleton.status != Status::kNotStarted) return skeleton.explanation;
  const Compiler compiler(options.backend, options.cache);
  const Built built = build_module(compiler, selection,
                                   task_sources(selection, selection.lab->folder.parent_path()));
  if (!built.messages.empty()) return "the skeleton compiles with warnings:\n" + built.messages;
  // Grading stops at "not started", so the checks are run here to show that they can fail.
  const Verdict verdict =
      run_checks(installation().checks, {.task = selection.task->name,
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
  for (const TierResult& tier : solution.speed->tiers) {
    if (tier.seconds > 0) continue;
    report("labs", "lab.toml",
           fmt::format("{} has a tier for a workload '{}' that its checks do not time", task->name,
                       tier.workload));
  }
  return problems;
}

}  // namespace warplab
