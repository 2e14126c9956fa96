// warplab reset: puts a skeleton back, and keeps the old file.
#include <fmt/core.h>

#include <memory>

#include "cli/student_loop.hpp"
#include "reports/findings_text.hpp"

namespace warplab {
namespace {

int reset_tasks(const std::string& lab) {
  if (lab.empty()) throw std::runtime_error("name the task or the lab to reset");
  const Workspace workspace = open_workspace();
  for (const Selection& task : workspace.course.select(lab)) {
    const fs::path backup = workspace.reset(task);
    fmt::print("{} is the skeleton{}.\n", place_text({workspace.file_of(task)}),
               backup.empty() ? "" : " again. Your version is in " + place_text({backup}));
  }
  return 0;
}

}  // namespace

Subcommand reset_command() {
  const auto lab = std::make_shared<std::string>();
  return {
      "reset",
      "Restore a task's skeleton, keeping a backup of your version",
      {{.name = "LAB", .help = "The task, or a whole lab", .target = lab.get(), .required = true}},
      [lab] { return reset_tasks(*lab); }};
}

}  // namespace warplab
