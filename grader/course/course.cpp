#include "course/course.hpp"

#include <algorithm>
#include <stdexcept>

#include "support/text.hpp"

namespace warplab {
namespace {

std::vector<std::string> spellings(const Lab& lab) {
  const std::string number = lab.name.substr(0, lab.name.find('_'));
  return {lab.name, lab.topic(), number, std::to_string(std::stoi(number))};
}

}  // namespace

int Task::max_points() const {
  int total = points;
  for (const Tier& tier : tiers) total += tier.points;
  return total;
}

int Lab::max_points() const {
  int total = 0;
  for (const Task& task : tasks) total += task.max_points();
  return total;
}

std::vector<Selection> Course::select(std::string_view typed) const {
  while (typed.size() > 1 && typed.ends_with('/')) typed.remove_suffix(1);
  const std::string wanted = lowercase(fs::path(typed).filename().string());
  std::vector<Selection> chosen;
  std::vector<std::string> words;
  std::vector<std::string> lab_names;
  for (const Lab& lab : labs) {
    const std::vector<std::string> names = spellings(lab);
    const bool whole = typed.empty() || std::count(names.begin(), names.end(), wanted) > 0;
    for (const Task& task : lab.tasks) {
      if (whole || wanted == task.name || wanted == task.file_name()) {
        chosen.push_back({&lab, &task});
      }
      words.push_back(task.name);
    }
    words.insert(words.end(), {lab.name, lab.topic()});
    lab_names.push_back(lab.name);
  }
  if (chosen.empty()) {
    throw std::runtime_error("there is no lab or task '" + std::string(typed) + "'." +
                             suggestion(wanted, words) + " The labs are " + join(lab_names, ", ") +
                             ".");
  }
  return chosen;
}

Course load_course(const fs::path& root) {
  if (!fs::is_directory(root / "labs")) {
    throw std::runtime_error("there is no labs folder in " + root.string());
  }
  std::vector<fs::path> folders;
  for (const auto& entry : fs::directory_iterator(root / "labs")) {
    if (fs::exists(entry.path() / "lab.toml")) folders.push_back(entry.path());
  }
  std::sort(folders.begin(), folders.end());

  Course course{.root = root};
  std::vector<std::string> task_names;
  for (const fs::path& folder : folders) {
    for (const Task& task : course.labs.emplace_back(load_lab(folder)).tasks) {
      // A download from an LMS is flat, so a file's name alone must say which task it answers.
      if (std::count(task_names.begin(), task_names.end(), task.name) > 0) {
        throw std::runtime_error((folder / "lab.toml").string() + ": an earlier lab has a task " +
                                 task.name + " too; task names are unique across the course");
      }
      task_names.push_back(task.name);
    }
  }
  return course;
}

}  // namespace warplab
