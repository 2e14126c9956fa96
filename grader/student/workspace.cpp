#include "student/workspace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "grading/skeleton.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// Students commit their own work, so the skeletons are those of the last commit to the grader.
std::optional<std::string> skeleton_from_history(const fs::path& root, const fs::path& name) {
  if (!fs::exists(root / ".git")) return std::nullopt;
  const Outcome commit =
      run_process({{"git", "-C", root, "log", "-1", "--format=%H", "--", "grader", "solutions"}});
  if (trim(commit.output).empty()) return std::nullopt;
  const Outcome file = run_process(
      {{"git", "-C", root, "show", fmt::format("{}:labs/{}", trim(commit.output), name.string())}});
  return file.succeeded() ? std::optional(file.output) : std::nullopt;
}

fs::path kept_skeleton(const Workspace& workspace, const Selection& selection) {
  return workspace.state() / "skeletons" / selection.task->file_name();
}

fs::path result_file(const Workspace& workspace, const std::string& task) {
  return workspace.state() / "results" / (task + ".json");
}

}  // namespace

fs::path Workspace::file_of(const Selection& selection) const {
  return labs() / selection.lab->name / selection.task->file_name();
}

std::optional<std::string> Workspace::skeleton(const Selection& selection) const {
  const fs::path name = fs::path(selection.lab->name) / selection.task->file_name();
  if (const fs::path copy = root / "grader/skeletons" / name; fs::exists(copy))
    return read_file(copy);
  if (root != selection.lab->course_root()) return read_file(selection.lab->skeletons() / name);
  if (auto committed = skeleton_from_history(root, name)) return committed;
  const fs::path kept = kept_skeleton(*this, selection);
  return fs::exists(kept) ? std::optional(read_file(kept)) : std::nullopt;
}

void Workspace::keep_skeletons() const {
  try {
    for (const Selection& selection : course.select("")) {
      const fs::path kept = kept_skeleton(*this, selection);
      if (!fs::exists(kept) && is_untouched(selection))
        write_file(kept, read_file(file_of(selection)));
    }
  } catch (const std::system_error&) {
    // Where nothing can be written, nothing will need a reset.
  }
}

void Workspace::remember(const TaskResult& result) const {
  if (result.status == Status::kUngraded) return;
  try {
    write_scratch_file(result_file(*this, result.task), report_to_json({.tasks = {result}}));
  } catch (const std::system_error&) {
    // Checking matters more than remembering.
  }
}

std::optional<TaskResult> Workspace::last_result(const Selection& selection) const {
  try {
    return report_from_json(read_file(result_file(*this, selection.task->name))).tasks.at(0);
  } catch (const std::exception&) {
    return std::nullopt;  // never checked, or cut short: the next check writes it anew
  }
}

std::optional<TaskResult> Workspace::current_result(const Selection& selection) const {
  std::optional<TaskResult> result = last_result(selection);
  if (!result || result->sources.empty()) return std::nullopt;
  // By hash, because JSON does not keep text that is not UTF-8.
  for (const SourceFile& source : result->sources) {
    const fs::path file = labs() / source.path;
    if (!fs::is_regular_file(file)) return std::nullopt;
    const std::string text = read_file(file);
    if (text != source.text && sha256(text) != source.sha256) return std::nullopt;
  }
  return result;
}

bool Workspace::is_untouched(const Selection& selection) const {
  return fs::is_regular_file(file_of(selection)) &&
         todo_if_not_started(*selection.task, read_file(file_of(selection))).has_value();
}

Selection Workspace::next_task(const std::vector<Selection>& among) const {
  Selection next;
  auto latest_edit = fs::file_time_type::min();
  for (const Selection& selection : among) {
    const std::optional<TaskResult> result = current_result(selection);
    if (result && result->full_marks()) continue;
    if (next.task == nullptr) next = selection;
    if (!fs::exists(file_of(selection)) || is_untouched(selection)) continue;
    if (const auto edited = fs::last_write_time(file_of(selection)); edited > latest_edit) {
      latest_edit = edited;
      next = selection;
    }
  }
  return next;
}

fs::path Workspace::reset(const Selection& selection) const {
  const fs::path file = file_of(selection);
  const std::optional<std::string> fresh = skeleton(selection);
  if (!fresh) {
    throw std::runtime_error("there is no copy of the skeleton of " + selection.task->name +
                             ", so nothing was changed");
  }
  fs::path backup;
  if (fs::exists(file) && read_file(file) != *fresh) {
    for (int number = 1; backup.empty() || fs::exists(backup); ++number) {
      backup = state() / "backups" / fmt::format("{}.{}.cu", selection.task->name, number);
    }
    write_file(backup, read_file(file));
  }
  write_file(file, *fresh);
  return backup;
}

std::optional<Workspace> find_workspace(const Course& course, const fs::path& start) {
  for (fs::path root = fs::absolute(start);; root = root.parent_path()) {
    Workspace workspace{course, root};
    std::erase_if(workspace.course.labs, [&](const Lab& lab) {
      std::error_code unreadable;
      return !fs::is_directory(workspace.labs() / lab.name, unreadable);
    });
    if (!workspace.course.labs.empty()) return workspace;
    if (root == root.parent_path()) return std::nullopt;
  }
}

}  // namespace warplab
