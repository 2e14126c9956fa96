#include "classroom/intake/task_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "grading/sources.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using Candidates = std::vector<const HandedIn*>;

NumberedName numbered_leaf(const HandedIn& item) {
  return split_copy_number(fs::path(item.name).filename().string());
}

// Without what editors add: a byte order mark, carriage returns and blank ends.
std::string essence_of(const std::string& path) {
  std::string text = path.empty() ? "" : read_file(path);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  std::erase(text, '\r');
  return std::string(trim(text));
}

std::string names_of(const Candidates& items) {
  constexpr std::size_t kMostNamed = 8;
  std::vector<std::string> names;
  for (const HandedIn* item : items) {
    if (names.size() < kMostNamed) names.push_back(item->name);
  }
  if (items.size() > kMostNamed) names.push_back(fmt::format("{} more", items.size() - kMostNamed));
  return join(names, ", ");
}

// In a copy of the course, the file in labs/ is the answer, unless it was never touched.
void drop_side_copies(Candidates& candidates, const Lab& lab, const std::string& skeleton) {
  const std::string place = "labs/" + lab.name;
  for (const HandedIn* answer : Candidates(candidates)) {
    const std::string folder = fs::path(answer->name).parent_path();
    if (folder != place && !folder.ends_with("/" + place)) continue;
    const std::string root = folder.substr(0, folder.size() - place.size());
    const bool touched = essence_of(answer->stored) != skeleton;
    std::erase_if(candidates, [&](const HandedIn* other) {
      const auto lies_in = [&](const char* part) { return other->name.starts_with(root + part); };
      return (touched ? lies_in("") : lies_in("solutions/") || lies_in("examples/")) &&
             other->upload == answer->upload && fs::path(other->name).parent_path() != folder;
    });
  }
}

// Later uploads, and higher numbers on copies of one path, are later. Nothing else is comparable.
bool is_later(const HandedIn& item, const HandedIn& other) {
  if (item.upload != other.upload) return item.upload > other.upload;
  const auto lineage = [](const HandedIn& of) {
    std::pair<fs::path, std::vector<int>> path_and_copies;
    for (const fs::path& step : fs::path(of.name)) {
      const NumberedName name = split_copy_number(step.string());
      path_and_copies.first /= lowercase(name.plain);
      path_and_copies.second.push_back(name.copy);
    }
    return path_and_copies;
  };
  return lineage(item).first == lineage(other).first && lineage(item) > lineage(other);
}

// Null when no candidate is clearly the one. `rivals` is left with the other, different attempts.
const HandedIn* choose(Candidates& rivals, const Selection& selection) {
  constexpr std::size_t kMostRivals = 100;
  if (rivals.size() > kMostRivals) return nullptr;
  if (rivals.size() == 1) return std::exchange(rivals, {}).front();
  const std::string skeleton = essence_of(selection.lab->folder / selection.task->file_name());
  std::map<const HandedIn*, std::string> texts;
  for (const HandedIn* item : rivals) texts[item] = essence_of(item->stored);
  const auto untouched = [&](const HandedIn* item) { return texts[item] == skeleton; };
  Candidates finalists = rivals;
  drop_side_copies(finalists, *selection.lab, skeleton);
  if (!std::all_of(finalists.begin(), finalists.end(), untouched)) {
    std::erase_if(finalists, untouched);
  }
  for (const HandedIn* item : finalists) {
    const auto alike = [&](const HandedIn* other) { return texts[other] == texts[item]; };
    const auto settled = [&](const HandedIn* other) {
      return alike(other) || is_later(*item, *other);
    };
    if (!std::all_of(finalists.begin(), finalists.end(), settled)) continue;
    std::erase_if(rivals, [&](const HandedIn* other) { return alike(other) || untouched(other); });
    return item;
  }
  if (!finalists.empty()) rivals = finalists;
  return nullptr;
}

}  // namespace

AnswerFinder::AnswerFinder(const Course& course, std::vector<Selection> selections)
    : course_(course), selections_(std::move(selections)) {
  const auto add_names = [&](auto files) {
    for (const auto& file : files) {
      if (is_task_file(course, file.path())) continue;
      course_files_.insert(lowercase(file.path().filename().string()));
    }
  };
  std::error_code absent;
  add_names(fs::recursive_directory_iterator(course.root / "labs"));
  for (const char* folder : {".", "docs", "grader/handout"}) {
    for (const auto& file : fs::directory_iterator(course.root / folder, absent)) {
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

Answers AnswerFinder::find(const std::vector<HandedIn>& items) const {
  Answers answers;
  std::string unopened;
  Candidates unknown;
  std::map<std::string, Candidates> by_name;
  for (const HandedIn& item : items) {
    const bool task = !item.folder && is_task_file(course_, item.name);
    if (task) by_name[lowercase(numbered_leaf(item).plain)].push_back(&item);
    if (!item.problem.empty()) {
      answers.review.push_back(item.name + " " + item.problem);
      if (!task) unopened = answers.review.back();
    } else if (!task && !item.folder && !is_courses(item)) {
      unknown.push_back(&item);
    }
  }

  std::size_t missing = 0;
  std::set<std::string> used;
  for (const Selection& selection : selections_) {
    TaskFiles& files = answers.tasks.emplace_back(TaskFiles{selection});
    Candidates& rivals = by_name[selection.task->file_name()];
    if (rivals.empty()) {
      files.held = unopened;  // the file may be in there
      ++missing;
    } else if (const HandedIn* chosen = choose(rivals, selection); chosen == nullptr) {
      files.held = "none of " + names_of(rivals) + " is clearly the latest";
      answers.review.push_back(files.held);
    } else if (!chosen->problem.empty()) {
      files.held = chosen->name + " " + chosen->problem;
    } else {
      try {
        files.sources = gather(selection, *chosen, items);
      } catch (const std::length_error& error) {
        files.held = answers.review.emplace_back(error.what());
      }
      for (const InputFile& source : files.sources) used.insert(source.contents);
      if (!rivals.empty()) {
        answers.review.push_back("graded " + chosen->name + " rather than " + names_of(rivals));
      }
    }
  }

  std::erase_if(unknown, [&](const HandedIn* item) {
    return !item->stored.empty() && used.contains(read_file(item->stored));
  });
  if (!unknown.empty()) {
    const bool code = std::any_of(unknown.begin(), unknown.end(), [](const HandedIn* item) {
      return lowercase(fs::path(item->name).extension().string()) == ".cu";
    });
    (missing > 0 || code ? answers.review : answers.notes)
        .push_back("not part of any graded task: " + names_of(unknown));
  }
  if (missing == selections_.size() && unopened.empty()) {
    answers.review.emplace_back("no task's file was handed in");
  }
  return answers;
}

}  // namespace warplab
