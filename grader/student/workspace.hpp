// One student's copy of the labs, and what Warplab remembers about it.
#pragma once

#include <optional>
#include <string>

#include "course/course.hpp"
#include "grading/result.hpp"

namespace warplab {

struct Workspace {
  Course course;
  fs::path root;  // holds labs/; the course's own root, unless Warplab is installed

  fs::path labs() const { return root / "labs"; }
  fs::path state() const { return root / ".warplab"; }
  fs::path file_of(const Selection& selection) const;

  // The task's file as it was handed out; none if no copy can be found.
  std::optional<std::string> skeleton(const Selection& selection) const;
  // Copies the files that are not begun, for a course that came with neither copies nor history.
  void keep_skeletons() const;

  // Keeps a result for `list` and `hint`. A workspace that cannot be written keeps nothing.
  void remember(const TaskResult& result) const;
  std::optional<TaskResult> last_result(const Selection& selection) const;
  // The last result, if the task's files are still as they were then.
  std::optional<TaskResult> current_result(const Selection& selection) const;

  // Of the tasks without full marks, the one edited last, or else the first. Null when all are
  // done.
  Selection next_task(const std::vector<Selection>& among) const;

  bool is_untouched(const Selection& selection) const;

  // Puts the skeleton back. Returns where the old file is kept; empty if there was nothing to keep.
  fs::path reset(const Selection& selection) const;
};

// The nearest folder, from `start` upwards, whose labs/ holds a lab of this course. The workspace's
// course has only the labs that are there.
std::optional<Workspace> find_workspace(const Course& course, const fs::path& start);

}  // namespace warplab
