// Which of a student's files answer each task.
#pragma once

#include <set>

#include "classroom/intake/hold.hpp"
#include "classroom/intake/rivals.hpp"
#include "classroom/intake/submissions.hpp"
#include "grading/definitions.hpp"
#include "toolchain/compiler.hpp"

namespace warplab {

struct TaskFiles {
  Selection selection;
  std::vector<InputFile> sources;  // named as in labs/; none when there is nothing to grade
  Hold hold;
  bool started = false;  // some file for the task is more than its skeleton
};

struct Answers {
  std::vector<TaskFiles> tasks;
  std::vector<std::string> review;  // sentences on what a human should look at
  std::vector<std::string> notes;   // and on what is merely worth knowing
};

class AnswerFinder {
 public:
  AnswerFinder(const Course& course, std::vector<Selection> selections);

  Answers find(const std::vector<HandedIn>& items) const;

 private:
  struct Sorted;

  Sorted sort(const std::vector<HandedIn>& items) const;
  TaskFiles place(const Selection& selection, Sorted& sorted, const std::vector<HandedIn>& items,
                  Answers& answers) const;
  bool is_courses(const HandedIn& item) const;
  std::vector<InputFile> gather(const Selection& selection, const HandedIn& task_file,
                                const std::vector<HandedIn>& items) const;

  const Course& course_;
  std::vector<Selection> selections_;
  TaskFunctions functions_;
  std::set<std::string> course_files_;  // names in lower case: a student's copy never counts
};

}  // namespace warplab
