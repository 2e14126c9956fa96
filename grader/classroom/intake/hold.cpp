#include "classroom/intake/hold.hpp"

namespace warplab {

void Hold::apply_to(TaskResult& result) const {
  const bool graded = result.status != Status::kUngraded;
  const bool applies = kind == kAlways ||
                       (kind == kUnlessItIsCorrect && graded && !result.correct) ||
                       result.status == Status::kCompileError;
  if (reason.empty() || !applies) return;
  std::string explanation = reason;
  if (result.points > 0) explanation += " (it earns " + std::to_string(result.points) + " points)";
  result = {.lab = result.lab,
            .task = result.task,
            .title = result.title,
            .status = Status::kUngraded,
            .max_points = result.max_points,
            .explanation = explanation};
}

}  // namespace warplab
