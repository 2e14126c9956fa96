#include "classroom/run/planning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "classroom/intake/task_files.hpp"
#include "classroom/run/likeness.hpp"
#include "classroom/run/merging.hpp"
#include "grading/lab_checks.hpp"
#include "grading/sources.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

// Their hashes in the order of their names, which are left out: a course may be moved.
std::string hash_files(std::vector<std::string> files) {
  std::erase_if(files, [](const std::string& file) { return !fs::is_regular_file(file); });
  std::sort(files.begin(), files.end());
  files.insert(files.begin(), {"sha256sum", "--"});
  const Outcome outcome = run_process({files});
  if (!outcome.succeeded()) throw std::runtime_error("sha256sum failed: " + outcome.errors);
  std::string hashes;
  for (const std::string_view line : split_lines(outcome.output)) hashes += line.substr(0, 64);
  return hashes;
}

void add_files_below(const fs::path& folder, const std::set<fs::path>& extensions,
                     std::vector<std::string>& files) {
  std::error_code absent;
  for (const auto& entry : fs::recursive_directory_iterator(folder, absent)) {
    if (extensions.contains(entry.path().extension())) files.push_back(entry.path());
  }
}

std::string hash_grader() {
  const Installation& tools = installation();
  std::vector<std::string> files{fs::read_symlink("/proc/self/exe"), tools.worker, tools.checks,
                                 tools.emulator_library, tools.thin_runtime};
  add_files_below(tools.course_root / "grader/worker", {".cu", ".ptx"}, files);
  return hash_files(files);
}

// It stays the same when the course gets another lab.
std::string hash_lab(const Lab& lab) {
  std::vector<std::string> files;
  add_files_below(lab.folder, {".toml", ".cu", ".cuh"}, files);
  add_files_below(lab.checks(), {".cu", ".cuh", ".ptx"}, files);
  std::string all = fmt::format("{} {} {} {}", hash_files(files), digest_of_checks(lab),
                                lab.architecture, lab.card.text);
  for (const InputFile& file : interface_files(lab)) all += file.contents;
  return all;
}

std::string solution_shape(const Selection& selection) {
  std::string code;
  for (const InputFile& source : task_sources(selection, selection.lab->solutions())) {
    code += source.contents + "\n";
  }
  return code.empty() ? "" : shape_of(code);
}

}  // namespace

std::vector<Selection> select_tasks(const Course& course, const std::vector<std::string>& labs) {
  std::set<const Task*> named;
  std::istringstream list(join(labs, ","));
  for (std::string lab; std::getline(list, lab, ',');) {
    for (const Selection& selection : course.select(lab)) named.insert(selection.task);
  }
  std::vector<Selection> selections = course.select("");
  if (!labs.empty()) {
    std::erase_if(selections, [&](const Selection& each) { return !named.contains(each.task); });
  }
  return selections;
}

std::vector<GradedTask> describe_tasks(const std::vector<Selection>& selections,
                                       const Conditions& conditions) {
  const std::string common = fmt::format("{} {} {} {}", hash_grader(), conditions.seed,
                                         conditions.backend, conditions.toolkit);
  std::vector<GradedTask> tasks;
  tasks.reserve(selections.size());
  for (const auto& [lab, task] : selections) {
    tasks.push_back(
        {lab->name, task->name, task->title, task->max_points(),
         sha256(common + hash_lab(*lab) + std::to_string(task->max_points())).substr(0, 16),
         solution_shape({lab, task})});
  }
  return tasks;
}

ClassRecord plan_class(const fs::path& download, const Course& course,
                       const std::vector<Selection>& selections, const Conditions& conditions,
                       const ResultsFolder& folder, bool replace) {
  const TemporaryFolder staging;
  std::vector<HandedIn> inventory = take_inventory(download, staging.path(), folder.root());
  const Submissions submissions =
      sort_by_student(std::move(inventory), course, fs::canonical(download).filename());
  if (submissions.students.empty()) {
    throw std::runtime_error(
        "there are no submissions in " + download.string() +
        ". It should hold a folder or an archive for each student, or be a download from Canvas "
        "or Moodle." +
        (submissions.strays.empty() ? "" : " " + submissions.strays.front() + "."));
  }

  ClassRecord record{.conditions = conditions,
                     .tasks = describe_tasks(selections, conditions),
                     .students = std::vector<Student>(submissions.students.size()),
                     .strays = submissions.strays};
  const AnswerFinder finder(course, selections);
  for_each_in_parallel(record.students.size(), usable_cores(), [&](std::size_t index) {
    const Submission& submission = submissions.students[index];
    const Answers answers = finder.find(submission.items);
    Student& student = record.students[index];
    student = {.identity = submission.owner, .review = answers.review, .notes = answers.notes};
    student.identity.name = as_recorded(student.identity.name);
    for (const TaskFiles& files : answers.tasks) {
      student.answers.push_back({files.sources.empty() ? "" : folder.keep_sources(files.sources),
                                 files.hold.reason, files.hold.kind});
    }
  });
  const ClassRecord earlier = folder.has_record() ? folder.record() : ClassRecord{};
  record.deadline = earlier.deadline;
  record.late_penalty = earlier.late_penalty;
  if (!replace) keep_earlier_students(record, earlier);
  name_students(record, earlier);
  hold_duplicates(record);
  return record;
}

}  // namespace warplab
