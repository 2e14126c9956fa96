#include "student/hints.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace warplab {

std::vector<const Hint*> fitting_hints(const Task& task, const TaskResult& result) {
  std::vector<std::optional<Topic>> topics;
  topics.reserve(result.findings.size() + result.failures.size() + result.advice.size() + 2);
  for (const Finding& finding : result.findings) topics.emplace_back(finding.kind);
  for (const Failure& failure : result.failures) topics.emplace_back(failure.topic);
  topics.push_back(Topic::named(status_name(result.status)));
  if (result.correct && !result.full_marks()) {
    for (const Advice& advice : result.advice) topics.emplace_back(advice.topic);
    topics.emplace_back(Topic("slow"));
  }
  topics.emplace_back();

  std::vector<const Hint*> hints;
  for (const std::optional<Topic>& topic : topics) {
    for (const Hint& hint : task.hints) {
      if (hint.when == topic && std::count(hints.begin(), hints.end(), &hint) == 0) {
        hints.push_back(&hint);
      }
    }
  }
  return hints;
}

HintStep take_hint(const Workspace& workspace, const Task& task, const TaskResult& result) {
  const fs::path file = workspace.state() / "hints" / task.name;
  const std::string record = fs::exists(file) ? read_file(file) : "";
  const std::vector<std::string_view> seen = split_lines(record);
  HintStep step;
  const Hint* next = nullptr;
  for (const Hint* hint : fitting_hints(task, result)) {
    const std::string number = std::to_string(hint - task.hints.data());
    if (std::count(seen.begin(), seen.end(), number) > 0) {
      step.given.push_back(hint->text);
    } else if (next == nullptr) {
      next = hint;
      write_scratch_file(file, fmt::format("{}{}\n", record, number));
    } else {
      ++step.left;
    }
  }
  step.is_new = next != nullptr;
  if (step.is_new) step.given.push_back(next->text);
  return step;
}

}  // namespace warplab
