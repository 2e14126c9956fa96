#include "classroom/intake/rivals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "grading/skeleton.hpp"
#include "grading/sources.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// In a copy of the course, the file in labs/ is the answer, unless it was never touched.
void drop_side_copies(Candidates& candidates, const Selection& selection) {
  const std::string place = "labs/" + selection.lab->name;
  for (const HandedIn* answer : Candidates(candidates)) {
    const std::string folder = fs::path(answer->name).parent_path();
    if (folder != place && !folder.ends_with("/" + place)) continue;
    if (is_untouched(*answer, selection)) continue;
    const std::string root = folder.substr(0, folder.size() - place.size());
    std::erase_if(candidates, [&](const HandedIn* other) {
      return other->name.starts_with(root) && other->upload == answer->upload &&
             fs::path(other->name).parent_path() != folder;
    });
  }
}

}  // namespace

NumberedName numbered_leaf(const HandedIn& item) {
  return split_copy_number(fs::path(item.name).filename().string());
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

std::string essence_of(const std::string& path) {
  std::string text = path.empty() ? "" : source_text(path);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  std::erase(text, '\r');
  return std::string(trim(text));
}

bool is_untouched(const HandedIn& item, const Selection& selection) {
  const std::string text = essence_of(item.stored);
  return todo_if_not_started(*selection.task, text) ||
         text == essence_of(selection.lab->folder / selection.task->file_name());
}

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

const HandedIn* choose(Candidates& rivals, const Selection& selection) {
  constexpr std::size_t kMostRivals = 100;
  if (rivals.size() > kMostRivals) return nullptr;
  if (rivals.size() == 1) return std::exchange(rivals, {}).front();
  std::map<const HandedIn*, std::string> texts;
  for (const HandedIn* item : rivals) texts[item] = essence_of(item->stored);
  const auto untouched = [&](const HandedIn* item) { return is_untouched(*item, selection); };
  Candidates finalists = rivals;
  drop_side_copies(finalists, selection);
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

}  // namespace warplab
