// warplab replay: grades one student again as the class run did, for an appeal.
#include <fmt/core.h>

#include <memory>

#include "classroom/run/planning.hpp"
#include "classroom/sandbox/sandbox.hpp"
#include "cli/chosen_course.hpp"
#include "cli/instructor_options.hpp"
#include "cli/student_loop.hpp"
#include "grading/sources.hpp"
#include "reports/report_text.hpp"
#include "reports/wording.hpp"
#include "support/text.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

struct ReplayArguments {
  std::string results;
  std::string student;
  std::string lab;
};

const Student& find_student(const ClassRecord& record, const std::string& typed) {
  std::vector<std::string> names;
  for (const Student& student : record.students) {
    if (typed == student.identity.name || typed == student.file_stem ||
        typed == student.identity.id) {
      return student;
    }
    names.push_back(student.identity.name);
  }
  throw std::runtime_error("there is no student '" + typed + "'." + suggestion(typed, names));
}

int replay_student(const ReplayArguments& arguments) {
  const ResultsFolder folder(arguments.results);
  const ClassRecord record = folder.record();
  const Student& student = find_student(record, arguments.student);
  const Report recorded = folder.report_of(student, record);
  const Course course = course_for_grading();
  const Grader grader({.backend = choose_backend(record.conditions.backend),
                       .seed = record.conditions.seed,
                       .cache = default_cache_folder(),
                       .confine = bubblewrap_sandbox({folder.root(), course.root})});
  const Report now = grader.blank_report();
  Conditions conditions = record.conditions;
  conditions.toolkit = now.toolkit;
  const std::vector<Selection> selections = course.select(arguments.lab);
  const std::vector<GradedTask> tasks = describe_tasks(selections, conditions);

  int status = -1;
  bool same_rules = now.card == recorded.card;
  std::string table;
  for (std::size_t chosen = 0; chosen < tasks.size(); ++chosen) {
    for (std::size_t i = 0; i < record.tasks.size(); ++i) {
      const DistinctAnswer distinct{&record.tasks[i], student.answers.at(i).sources};
      if (distinct.task->name != tasks[chosen].name || distinct.sources.empty()) continue;
      if (hash_sources(task_sources(selections[chosen], folder.work(distinct))) !=
          distinct.sources) {
        throw std::runtime_error(folder.work(distinct).string() +
                                 " no longer holds what was graded");
      }
      TaskResult again = grader.grade(selections[chosen], folder.work(distinct));
      if (again.status == Status::kUngraded) status = 2;
      fmt::print("{}\n", task_text(again, output_style({})));
      Hold{student.answers[i].held, student.answers[i].hold_kind}.apply_to(again);
      const TaskResult& before = recorded.tasks[i];
      const bool same = again.status == before.status && again.points == before.points;
      status = std::max(status, same ? 0 : 1);
      same_rules = same_rules && distinct.task->rules == tasks[chosen].rules;
      table += fmt::format("{:<16} recorded {:>7}, now {:>7}{}\n", again.task, score_text(before),
                           score_text(again), same ? "" : "  differs");
    }
  }
  if (status < 0)
    throw std::runtime_error("no file of " + arguments.student + " was graded for that");
  fmt::print(
      "{}On {}, with seed {}.{}\n", table, backend_text(now), now.seed,
      same_rules ? "" : " The course, the toolkit or the card has changed since the class run.");
  return status;
}

}  // namespace

Subcommand replay_command() {
  const auto arguments = std::make_shared<ReplayArguments>();
  return {"replay",
          "Grade one student again with the class run's sources and seed, and compare",
          {{"RESULTS", "The folder that grade wrote", &arguments->results, true},
           {"STUDENT", "A name or an id from grades.csv", &arguments->student, true},
           lab_argument(&arguments->lab, "all")},
          [arguments] { return replay_student(*arguments); }};
}

}  // namespace warplab
