// Reads course.toml, and puts a course together from its own labs and those that it takes.
#include <algorithm>
#include <map>
#include <sstream>

#include "course/course.hpp"
#include "course/toml_values.hpp"
#include "estimate/card.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

toml::table course_file(const fs::path& root) {
  const fs::path path = root / "labs/course.toml";
  toml::table file = fs::exists(path) ? parse_file(path) : toml::table();
  if (const toml::node* version = file.get("version")) {
    const std::int64_t number = version->value_exact<std::int64_t>().value_or(0);
    if (number < 1) refuse(version->source(), "version must be a whole number from 1 on");
    if (number > kCourseVersion) {
      refuse(version->source(),
             fmt::format("this course needs a newer Warplab: its format is version {}, "
                         "and this one reads up to {}",
                         number, kCourseVersion));
    }
  }
  allow_only(file, {"version", "architecture", "card", "take", "points"});
  return file;
}

CardModel card_in(const toml::table& file, const fs::path& root) {
  const toml::node* card = file.get("card");
  if (card == nullptr) return {};
  const std::string name = text_of(*card);
  if (name.contains('/'))
    refuse(card->source(), "the card's file must lie beside this one, so that handouts have it");
  try {
    return load_card_model(name, root / "labs");
  } catch (const std::invalid_argument& error) {
    refuse(card->source(), error.what());
  }
}

int architecture_in(const toml::table& file) {
  const toml::node* node = file.get("architecture");
  const int architecture = node != nullptr ? node->value_or(0) : Lab().architecture;
  if (architecture != 75 && architecture != 80) {
    refuse(node->source(),
           "architecture must be 75 or 80, which both the emulator and every toolkit know");
  }
  return architecture;
}

std::vector<fs::path> lab_folders(const fs::path& root) {
  std::vector<fs::path> folders;
  std::error_code unusable;
  for (const fs::path& folder : fs::directory_iterator(root / "labs", unusable)) {
    if (fs::exists(folder / "lab.toml", unusable)) folders.push_back(folder);
  }
  std::ranges::sort(folders);
  return folders;
}

void take_lab(const toml::node& node, std::vector<fs::path>& folders) {
  const std::string name = lowercase(text_of(node));
  std::vector<std::string> names;
  for (const fs::path& folder : lab_folders(installation().course_root)) {
    const std::string& whole = names.emplace_back(folder.filename());
    if (name != whole && name != whole.substr(3)) continue;
    if (std::ranges::contains(folders, folder.filename(), &fs::path::filename))
      refuse(node.source(), "this course already has a lab " + whole);
    return folders.push_back(folder);
  }
  refuse(node.source(), fmt::format("Warplab has no lab '{}'.{} Its labs are {}.", name,
                                    suggestion(name, names), join(names, ", ")));
}

// Whole numbers that add up to `total`, in about the present proportions.
void scale_to(int total, const std::vector<int*>& shares) {
  const auto weight = [](int sum, const int* share) { return sum + *share; };
  const int before = std::max(1, std::ranges::fold_left(shares, 0, weight));
  std::vector<std::pair<int, int*>> remainders;
  int left = total;
  for (int* share : shares) {
    remainders.emplace_back(*share * total % before, share);
    left -= * share = *share * total / before;
  }
  std::ranges::stable_sort(remainders, std::greater{}, &std::pair<int, int*>::first);
  for (int i = 0; i < left; ++i) ++*remainders[i % remainders.size()].second;
}

void scale_task(Task& task, int total) {
  std::vector<int*> shares{&task.points};
  for (Tier& tier : task.tiers) shares.push_back(&tier.points);
  scale_to(total, shares);
  shares.clear();
  for (Part& part : task.parts) shares.push_back(&part.points);
  if (!shares.empty()) scale_to(task.points, shares);
  task.is_scaled = true;
}

void change_points(const toml::node& node, Course& course) {
  if (!node.is_table())
    refuse(node.source(), "expected a table of labs or tasks, and their points");
  std::map<const Task*, int> totals;
  for (const auto& [key, value] : *node.as_table()) {
    std::vector<Selection> chosen;
    try {
      chosen = course.select(key.str());
    } catch (const std::runtime_error& error) {
      refuse(value.source(), error.what());
    }
    std::vector<int*> shares;
    for (const Selection& selection : chosen) {
      const auto [total, is_new] = totals.emplace(selection.task, selection.task->max_points());
      if (!is_new)
        refuse(value.source(), "another line sets the points of " + selection.task->name + " too");
      shares.push_back(&total->second);
    }
    scale_to(points_in(value), shares);
  }
  for (Lab& lab : course.labs) {
    for (Task& task : lab.tasks) {
      if (totals.contains(&task)) scale_task(task, totals[&task]);
    }
  }
}

// A download from an LMS is flat, so a file's name alone must say which task it answers.
void require_unique_tasks(const Course& course) {
  std::map<std::string, const Lab*> owners;
  for (const auto& [lab, task] : course.select("")) {
    if (const auto [owner, is_new] = owners.emplace(task->name, lab); !is_new) {
      throw std::runtime_error(
          fmt::format("{}: {} has a task {} too; task names are unique across the course",
                      lab->place(task->line), owner->second->name, task->name));
    }
  }
}

}  // namespace

CardModel load_card_model(const std::string& name, const fs::path& folder) {
  if (const std::string_view text = estimate::shipped_card(lowercase(name)); !text.empty())
    return {lowercase(name), std::string(text)};
  const fs::path file = folder / name;
  if (!fs::is_regular_file(file)) {
    throw std::invalid_argument("there is no card '" + name +
                                "'. Name h200, h100, or a file that `warplab calibrate` wrote");
  }
  CardModel model{name, from_utf16(read_file(file)), file};
  estimate::parse_card(model.text, file.string());
  return model;
}

CardModel card_model_of(const fs::path& course_root) {
  return card_in(course_file(course_root), course_root);
}

Course load_course(const fs::path& root) {
  if (!fs::is_directory(root / "labs"))
    throw std::runtime_error("there is no labs folder in " + root.string());
  const toml::table file = course_file(root);
  std::vector<fs::path> folders = lab_folders(root);
  for (const toml::node* name : list_of(file, "take")) take_lab(*name, folders);
  if (folders.empty())
    throw std::runtime_error(root.string() + " has no labs yet. Write one: warplab new 01_topic");
  std::ranges::sort(folders, {}, &fs::path::filename);
  Course course{.root = root};
  const CardModel card = card_in(file, root);
  for (const fs::path& folder : folders) {
    Lab& lab = course.labs.emplace_back(load_lab(folder));
    lab.architecture = architecture_in(file);
    lab.card = card;
  }
  require_unique_tasks(course);
  if (const toml::node* points = file.get("points")) change_points(*points, course);
  return course;
}

std::string course_file_text(const std::vector<Selection>& selections) {
  const Lab& any = *selections.at(0).lab;
  std::string labs;
  std::string points;
  for (const auto& [lab, task] : selections) {
    if (task == &lab->tasks.front()) labs += " " + lab->name;
    if (task->is_scaled)
      points += fmt::format("\"{}\" = {}\n", task->file_name(), task->max_points());
  }
  std::ostringstream card;
  if (!any.card.name.empty()) card << "card = " << toml::value(any.card.name) << '\n';
  // Meson looks for labs again when this file changes.
  return fmt::format("# The labs so far:{}\nversion = {}\narchitecture = {}\n{}{}{}", labs,
                     kCourseVersion, any.architecture, card.str(),
                     points.empty() ? "" : "\n[points]\n", points);
}

std::optional<fs::path> nearest_course(const fs::path& start) {
  for (fs::path root = start;; root = root.parent_path()) {
    std::error_code unreadable;
    const std::vector<fs::path> folders = lab_folders(root);
    if (!folders.empty() || fs::exists(root / "labs/course.toml", unreadable)) {
      const auto is_built_in = [](const fs::path& folder) {
        return fs::exists(installation().course_root / "labs" / folder.filename());
      };
      // The checks of a handout in the first format are for the grader that came with it.
      const bool has_checks =
          fs::exists(root / "grader/checks") && !fs::exists(root / "grader/harness/cases.hpp");
      const bool is_a_copy = !folders.empty() && std::ranges::all_of(folders, is_built_in) &&
                             !has_checks && !fs::exists(root / "solutions") &&
                             !course_file(root).contains("take");
      return is_a_copy ? std::nullopt : std::optional(root);
    }
    if (root == root.parent_path()) return std::nullopt;
  }
}

bool is_handout(const fs::path& root) {
  return fs::exists(root / "grader/skeletons") && !fs::exists(root / "solutions");
}

}  // namespace warplab
