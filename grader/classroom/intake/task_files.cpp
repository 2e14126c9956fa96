#include "classroom/intake/task_files.hpp"

#include <algorithm>
#include <map>

#include "classroom/intake/names.hpp"
#include "grading/sources.hpp"
#include "support/text.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

// "ana/" for "ana/labs/02_sum/fast_sum.cu": where the student has a copy of the course.
std::set<std::string> course_copies(const std::vector<HandedIn>& items, const Course& course) {
  std::set<std::string> roots;
  for (const HandedIn& item : items) {
    for (const Lab& lab : course.labs) {
      const std::size_t at = ("/" + item.name).find("/labs/" + lab.name + "/");
      if (at != std::string::npos) roots.insert(item.name.substr(0, at));
    }
  }
  return roots;
}

bool lies_in(const HandedIn& item, const std::set<std::string>& roots, const char* folder) {
  return std::ranges::any_of(
      roots, [&](const std::string& root) { return item.name.starts_with(root + folder); });
}

// Whether a file that answers no task could be meant for this one.
bool may_be_meant_for(const HandedIn& item, const Selection& selection, const Course& course) {
  for (const Lab& lab : course.labs) {
    const bool in_its_folder = ("/" + item.name).find("/" + lab.name + "/") != std::string::npos;
    if (in_its_folder && &lab != selection.lab) return false;
  }
  const fs::path name = lowercase(fs::path(item.name).filename().string());
  return squashed(name.string()).find(squashed(selection.task->name)) != std::string::npos ||
         name.extension() == ".ipynb" || is_source(name) || is_source(name.stem()) ||
         name.string().find(".cu") != std::string::npos;
}

}  // namespace

// One student's files, by what they may be.
struct AnswerFinder::Sorted {
  struct Claim {
    const HandedIn* item = nullptr;
    bool by_name = false;
    int aside = 0;  // how many hidden and build folders it lies in

    std::pair<bool, int> rank() const { return {!by_name, aside}; }
  };
  std::map<const Task*, std::vector<Claim>> claims;
  Candidates unknown;
  Candidates in_solutions;
  std::string unopened;  // what is wrong with an archive or a link that may hold any task's file
};

AnswerFinder::AnswerFinder(const Course& course, std::vector<Selection> selections)
    : course_(course), selections_(std::move(selections)), functions_(course) {
  const auto add_names = [&](const auto& files) {
    for (const auto& file : files) {
      if (is_task_file(course, file.path())) continue;
      course_files_.insert(lowercase(file.path().filename().string()));
    }
  };
  std::error_code absent;
  for (const Lab& lab : course.labs) add_names(fs::recursive_directory_iterator(lab.folder));
  const fs::path& own = installation().course_root;
  for (const fs::path& root : {course.root, own}) add_names(fs::directory_iterator(root / "labs"));
  for (const fs::path& folder :
       {own, own / "docs", own / "grader/handout", course.root / "grader/handout"}) {
    for (const auto& file : fs::directory_iterator(folder, absent)) {
      const fs::path extension = file.path().extension();
      if (extension != ".cuh" && extension != ".h") add_names(std::vector{file});
    }
  }
}

bool AnswerFinder::is_courses(const HandedIn& item) const {
  return course_files_.contains(lowercase(numbered_leaf(item).plain));
}

// Lays the student's files out around the task's file, for task_sources to follow its includes.
std::vector<InputFile> AnswerFinder::gather(const Selection& selection, const HandedIn& task_file,
                                            const std::vector<HandedIn>& items) const {
  const fs::path lab = selection.lab->name;
  const fs::path base = "/" / fs::path(task_file.name).parent_path();
  std::map<fs::path, const HandedIn*> layout;
  std::map<fs::path, const HandedIn*> latest_copies;
  for (const HandedIn& item : items) {
    if (item.stored.empty() || is_courses(item)) continue;
    const fs::path name =
        (lab / ("/" / fs::path(item.name)).lexically_relative(base)).lexically_normal();
    if (*name.begin() == "..") continue;
    layout[name] = &item;
    const HandedIn*& latest = latest_copies[name.parent_path() / numbered_leaf(item).plain];
    if (latest == nullptr || is_later(item, *latest)) latest = &item;
  }
  // util-2.cuh may be a header of its own rather than a newer util.cuh.
  for (const auto& [name, item] : latest_copies) {
    if (!layout.contains(name) || item->upload != 0 || numbered_leaf(task_file).copy != 0) {
      layout[name] = item;
    }
  }
  layout[lab / selection.task->file_name()] = &task_file;

  const TemporaryFolder work;
  for (const auto& [name, item] : layout) {
    std::error_code unusable_name;  // which then cannot be included either
    fs::create_directories((work.path() / name).parent_path(), unusable_name);
    if (item == &task_file) {
      fs::create_symlink(item->stored, work.path() / name);
    } else {
      fs::create_symlink(item->stored, work.path() / name, unusable_name);
    }
  }
  return task_sources(selection, work.path());
}

AnswerFinder::Sorted AnswerFinder::sort(const std::vector<HandedIn>& items) const {
  const std::set<std::string> roots = course_copies(items, course_);
  const std::vector<Selection> all_tasks = course_.select("");
  Sorted sorted;
  for (const HandedIn& item : items) {
    const Task* named = nullptr;
    const std::string name = item.folder ? "" : lowercase(numbered_leaf(item).plain);
    for (const Selection& selection : all_tasks) {
      if (name == selection.task->file_name()) named = selection.task;
    }
    if (named == nullptr && !item.problem.empty()) sorted.unopened = item.name + " " + item.problem;
    if (item.folder || lies_in(item, roots, "examples/")) continue;
    if (lies_in(item, roots, "solutions/")) {
      sorted.in_solutions.push_back(&item);
      continue;
    }
    std::set<const Task*> tasks;
    if (!item.stored.empty()) tasks = functions_.answered_by(source_text(item.stored));
    // A file under one task's name that holds only another's answer is the other's.
    if (tasks.empty() && named != nullptr) tasks.insert(named);
    for (const Task* task : tasks) {
      sorted.claims[task].push_back({&item, task == named, side_folders_above(item.name)});
    }
    if (tasks.empty() && item.problem.empty() && !is_courses(item)) sorted.unknown.push_back(&item);
  }
  return sorted;
}

TaskFiles AnswerFinder::place(const Selection& selection, Sorted& sorted,
                              const std::vector<HandedIn>& items, Answers& answers) const {
  std::vector<Sorted::Claim>& claims = sorted.claims[selection.task];
  TaskFiles files{selection};
  if (claims.empty()) return files;
  const auto untouched = [&](const Sorted::Claim& claim) {
    return is_untouched(*claim.item, selection);
  };
  files.started = !std::ranges::all_of(claims, untouched);
  if (files.started) std::erase_if(claims, untouched);
  const Sorted::Claim best = std::ranges::min(claims, {}, &Sorted::Claim::rank);
  Candidates rivals;
  Candidates under_other_names;
  for (const Sorted::Claim& claim : claims) {
    if (claim.rank() == best.rank()) {
      rivals.push_back(claim.item);
    } else if (claim.aside <= best.aside && files.started) {
      under_other_names.push_back(claim.item);
    }
  }

  const HandedIn* chosen = files.started ? choose(rivals, selection) : best.item;
  if (chosen == nullptr) {
    files.hold = {"none of " + names_of(rivals) + " is clearly the latest"};
    return files;
  }
  if (!chosen->problem.empty()) {
    files.hold = {chosen->name + " " + chosen->problem};
    return files;
  }
  try {
    files.sources = gather(selection, *chosen, items);
  } catch (const std::length_error& error) {
    files.hold = {error.what()};
    return files;
  }
  const auto is_used = [&](const HandedIn* item) {
    return !item->stored.empty() &&
           std::ranges::count(files.sources, source_text(item->stored), &InputFile::contents) > 0;
  };
  std::erase_if(sorted.unknown, is_used);
  std::erase_if(under_other_names, is_used);
  if (!files.started) return files;

  if (!best.by_name) {
    answers.notes.push_back("took " + chosen->name + " as " + selection.task->file_name());
    files.hold = {chosen->name + " has another name than the task, and does not compile",
                  Hold::kUnlessItCompiles};
  }
  if (!under_other_names.empty()) {
    files.hold = {
        chosen->name + " is not correct, and the answer may be " + names_of(under_other_names),
        Hold::kUnlessItIsCorrect};
  }
  rivals.insert(rivals.end(), under_other_names.begin(), under_other_names.end());
  if (!rivals.empty()) {
    answers.review.push_back("graded " + chosen->name + " rather than " + names_of(rivals));
  }
  return files;
}

Answers AnswerFinder::find(const std::vector<HandedIn>& items) const {
  Answers answers;
  for (const HandedIn& item : items) {
    if (!item.problem.empty()) answers.review.push_back(item.name + " " + item.problem);
  }
  Sorted sorted = sort(items);
  const bool nothing_placed = sorted.claims.empty();
  for (const Selection& selection : selections_) {
    answers.tasks.push_back(place(selection, sorted, items, answers));
  }

  // A task with no attempt is a 0 only when nothing that was handed in could be one.
  for (TaskFiles& files : answers.tasks) {
    if (files.started) continue;
    const Task& task = *files.selection.task;
    Candidates doubtful = sorted.unknown;
    std::erase_if(doubtful, [&](const HandedIn* item) {
      return !nothing_placed && !may_be_meant_for(*item, files.selection, course_);
    });
    for (const HandedIn* item : sorted.in_solutions) {
      if (numbered_leaf(*item).plain == task.file_name()) doubtful.push_back(item);
    }
    if (!sorted.unopened.empty()) {
      files.hold = {sorted.unopened};
    } else if (!doubtful.empty()) {
      files.hold = {"found no answer, and could not place " + names_of(doubtful)};
    }
    if (!files.hold.reason.empty()) files.sources.clear();
  }

  if (!sorted.unknown.empty()) {
    answers.notes.push_back("not part of any graded task: " + names_of(sorted.unknown));
  }
  if (std::ranges::all_of(answers.tasks, [](const TaskFiles& files) {
        return files.sources.empty() && files.hold.reason.empty();
      })) {
    answers.review.emplace_back("no task's file was handed in");
  }
  return answers;
}

}  // namespace warplab
