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

std::string Lab::place(int line) const {
  return fs::proximate(folder / "lab.toml").string() + ":" + std::to_string(line);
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

}  // namespace warplab
