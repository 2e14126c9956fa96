#include "classroom/run/standings.hpp"

#include <algorithm>

#include "classroom/run/likeness.hpp"
#include "reports/terminal.hpp"

namespace warplab {
namespace {

// Empty when the result speaks for itself.
std::string reason_to_look(const TaskResult& result) {
  if (result.status == Status::kUngraded) return "not graded: " + result.explanation;
  if (result.status == Status::kNotAllowed) return result.explanation;
  if (result.status == Status::kCompileError) {
    if (result.explanation.find("No such file") != std::string::npos) {
      return "includes a file that was not handed in";
    }
    for (const char* limit : {"compiling did not end", "stopped for using"}) {
      if (result.explanation.find(limit) != std::string::npos) return "compiling hit a limit";
    }
  }
  for (const Failure& failure : result.failures) {
    // A slow processor uses up its time sooner.
    if (failure.message.find("did not return within") != std::string::npos)
      return "ran out of time";
  }
  return result.review;
}

}  // namespace

std::optional<int> Standing::points(const ClassRecord& record, std::string_view lab) const {
  int sum = 0;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    if (!lab.empty() && record.tasks[i].lab != lab) continue;
    if (tasks[i].status == Status::kUngraded) return std::nullopt;
    sum += tasks[i].points;
  }
  return sum;
}

Standing standing_of(const Student& student, const Report& report) {
  Standing standing{.student = &student, .review = student.review};
  for (std::size_t i = 0; i < report.tasks.size(); ++i) {
    const TaskResult& result = report.tasks[i];
    TaskStanding& task = standing.tasks.emplace_back(TaskStanding{result.status, result.points});
    for (const Finding& finding : result.findings) task.mistakes.insert(finding.kind.text());
    for (const Failure& failure : result.failures) task.mistakes.insert(failure.topic.text());
    if (result.status != Status::kPassed && result.status != Status::kFailed) {
      task.mistakes.insert(status_name(result.status));
    }
    if (result.speed) {
      task.basis = result.speed->basis;
      task.speedup = result.speed->speedup;
    }
    if (result.status != Status::kNotStarted && !result.sources.empty()) {
      std::string code;
      for (const SourceFile& source : result.sources) code += source.text + "\n";
      task.shape = shape_of(code);
    }
    const std::string& held = student.answers[i].held;
    if (!held.empty() && result.explanation.starts_with(held)) {
      standing.held = true;
      if (result.explanation != held || std::ranges::count(student.review, held) == 0) {
        standing.review.push_back(result.task + ": " + result.explanation);
      }
      continue;
    }
    if (result.status == Status::kUngraded)
      (result.review.empty() ? standing.unfinished : standing.held) = true;
    if (const std::string reason = reason_to_look(result); !reason.empty()) {
      standing.review.push_back(result.task + ": " + shortened(reason, 300));
    }
  }
  return standing;
}

std::vector<std::string> lab_names(const ClassRecord& record) {
  std::vector<std::string> labs;
  for (const GradedTask& task : record.tasks) {
    if (labs.empty() || labs.back() != task.lab) labs.push_back(task.lab);
  }
  return labs;
}

int max_points_of(const ClassRecord& record, std::string_view lab) {
  int sum = 0;
  for (const GradedTask& task : record.tasks) {
    if (lab.empty() || task.lab == lab) sum += task.max_points;
  }
  return sum;
}

std::string speed_basis_text(const std::string& basis, const Conditions& conditions) {
  return basis + (basis == "measured" ? " on " + conditions.card : " by the emulator");
}

std::string usual_basis(const Conditions& conditions) {
  return conditions.backend == "gpu" ? "measured" : "estimated";
}

}  // namespace warplab
