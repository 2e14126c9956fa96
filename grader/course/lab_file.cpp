// Reads lab.toml and course.toml, refusing whatever would make a grade wrong or surprising.
#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <stdexcept>

#include "course/course.hpp"
#include "estimate/card.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr int kMostPoints = 10'000;

[[noreturn]] void refuse(const toml::source_region& place, std::string_view reason) {
  throw std::runtime_error(
      fmt::format("{}:{}: {}", place.path ? *place.path : "", place.begin.line, reason));
}

void allow_only(const toml::table& table, const std::vector<std::string>& keys) {
  for (const auto& [key, value] : table) {
    if (std::count(keys.begin(), keys.end(), key.str()) > 0) continue;
    refuse(value.source(), fmt::format("unknown key '{}'.{} The keys here are {}.", key.str(),
                                       suggestion(key.str(), keys), join(keys, ", ")));
  }
}

const toml::node& required(const toml::table& table, std::string_view key) {
  if (!table.contains(key)) refuse(table.source(), fmt::format("'{}' is missing", key));
  return *table.get(key);
}

std::string text_of(const toml::node& node) {
  std::string text(trim(node.value_or(std::string_view())));
  if (text.empty()) refuse(node.source(), "expected some text in quotes");
  return text;
}

std::optional<Topic> topic_in(const toml::node* node) {
  if (node == nullptr) return std::nullopt;
  const std::string name = text_of(*node);
  if (const std::optional<Topic> topic = Topic::named(name); topic && *topic < kFirstLabel)
    return topic;
  const std::vector<std::string> names(kTopicNames.begin(),
                                       std::ranges::find(kTopicNames, kFirstLabel.name()));
  refuse(node->source(), fmt::format("unknown topic '{}'.{} The topics are {}.", name,
                                     suggestion(name, names), join(names, ", ")));
}

int points_of(const toml::table& table) {
  const toml::node& node = required(table, "points");
  const std::int64_t points = node.value_exact<std::int64_t>().value_or(-1);
  if (points < 0 || points > kMostPoints) {
    refuse(node.source(), fmt::format("points must be a whole number from 0 to {}", kMostPoints));
  }
  return static_cast<int>(points);
}

std::vector<const toml::node*> list_of(const toml::table& table, std::string_view key) {
  std::vector<const toml::node*> items;
  if (const toml::node* node = table.get(key)) {
    if (!node->is_array()) refuse(node->source(), fmt::format("'{}' must be a list", key));
    for (const toml::node& item : *node->as_array()) items.push_back(&item);
  }
  return items;
}

const toml::table& table_of(const toml::node& node, const std::vector<std::string>& keys) {
  if (!node.is_table()) refuse(node.source(), "expected a table of " + join(keys, ", "));
  allow_only(*node.as_table(), keys);
  return *node.as_table();
}

Tier read_tier(const toml::node& node, const std::vector<Tier>& earlier) {
  const toml::table& table = table_of(node, {"workload", "speedup", "share", "points"});
  Tier tier{.speedup = table["speedup"].value_or(0.0),
            .share = table["share"].value_or(0.0),
            .points = points_of(table)};
  if (table.contains("workload")) tier.workload = text_of(*table.get("workload"));
  if (table.contains("speedup") == table.contains("share")) {
    refuse(node.source(), "a tier needs either 'speedup' or 'share'");
  }
  if (table.contains("speedup") && !(tier.speedup > 1)) {
    refuse(node.source(), "speedup must be a number above 1, or the baseline would earn points");
  }
  if (table.contains("share") && !(tier.share > 0 && tier.share <= 1)) {
    refuse(node.source(), "share must be a number above 0 and at most 1, such as 0.8 for 80%");
  }
  bool first = true;
  for (const Tier& before : earlier) {
    if (before.workload != tier.workload) continue;
    first = false;
    if (tier.share > 0 ? tier.share <= before.share : tier.speedup <= before.speedup) {
      refuse(node.source(), "each tier must ask for more than the one before it");
    }
  }
  if (first && tier.share > 0) refuse(node.source(), "a workload's first tier must be a speedup");
  return tier;
}

Part read_part(const toml::node& node, const std::vector<Part>& earlier) {
  const toml::table& table = table_of(node, {"name", "points", "cases"});
  Part part{text_of(required(table, "name")), points_of(table)};
  for (const toml::node* item : list_of(table, "cases")) {
    const std::string& name = part.cases.emplace_back(text_of(*item));
    for (const Part& other : earlier) {
      if (std::count(other.cases.begin(), other.cases.end(), name) > 0) {
        refuse(item->source(), fmt::format("{} is in the part '{}' too", name, other.name));
      }
    }
  }
  if (earlier.empty() != part.cases.empty()) {
    refuse(node.source(), earlier.empty()
                              ? "the first part lists no cases: it has all that no other part lists"
                              : "each part after the first needs a list of 'cases'");
  }
  return part;
}

Task read_task(const toml::node& node, const Lab& lab) {
  const toml::table& table = table_of(
      node, {"name", "title", "points", "parts", "links", "allowed", "tiers", "hints", "skeleton"});
  const toml::node& name = required(table, "name");
  Task task{.name = text_of(name),
            .title = text_of(required(table, "title")),
            .points = points_of(table)};
  if (task.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
    refuse(name.source(), "a task's name is its file's stem, in lower-case letters, digits and _");
  }
  for (const Task& other : lab.tasks) {
    if (other.name == task.name) refuse(name.source(), "there is already a task " + task.name);
  }
  if (table.contains("skeleton")) task.skeleton = text_of(*table.get("skeleton"));
  int in_parts = 0;
  for (const toml::node* part : list_of(table, "parts")) {
    in_parts += task.parts.emplace_back(read_part(*part, task.parts)).points;
  }
  if (!task.parts.empty() && in_parts != task.points) {
    refuse(
        table.get("parts")->source(),
        fmt::format("the parts add up to {} points, and the task has {}", in_parts, task.points));
  }
  for (const toml::node* link : list_of(table, "links")) {
    if (!fs::is_regular_file(lab.folder / task.links.emplace_back(text_of(*link)))) {
      refuse(link->source(), "there is no file " + task.links.back() + " in this lab");
    }
  }
  for (const toml::node* library : list_of(table, "allowed")) {
    const std::string& allowed = task.allowed.emplace_back(lowercase(text_of(*library)));
    if (allowed != "thrust" && allowed != "cub") {
      refuse(library->source(), "the libraries that can be allowed are thrust and cub");
    }
  }
  for (const toml::node* tier : list_of(table, "tiers")) {
    task.tiers.push_back(read_tier(*tier, task.tiers));
  }
  for (const toml::node* item : list_of(table, "hints")) {
    const toml::table& hint = table_of(*item, {"when", "text"});
    task.hints.push_back(
        {.when = topic_in(hint.get("when")), .text = text_of(required(hint, "text"))});
  }
  return task;
}

toml::table parse_file(const fs::path& path) {
  try {
    return toml::parse(from_utf16(read_file(path)), path.string());
  } catch (const toml::parse_error& error) {
    refuse(error.source(), error.description());
  }
}

// What holds for all labs.
void read_course_file(const fs::path& path, Lab& lab) {
  if (!fs::exists(path)) return;
  const toml::table file = parse_file(path);
  allow_only(file, {"architecture", "card"});
  if (const toml::node* card = file.get("card")) {
    const std::string name = text_of(*card);
    if (name.contains('/'))
      refuse(card->source(), "the card's file must lie beside this one, so that handouts have it");
    try {
      lab.card = load_card_model(name, path.parent_path());
    } catch (const std::invalid_argument& error) {
      refuse(card->source(), error.what());
    }
  }
  if (const toml::node* architecture = file.get("architecture")) {
    lab.architecture = architecture->value_or(0);
    if (lab.architecture != 75 && lab.architecture != 80) {
      refuse(architecture->source(),
             "architecture must be 75 or 80, which both the emulator and every toolkit know");
    }
  }
}

}  // namespace

CardModel load_card_model(const std::string& name, const fs::path& folder) {
  if (const std::string_view text = estimate::shipped_card(lowercase(name)); !text.empty())
    return {std::string(text)};
  const fs::path file = folder / name;
  if (!fs::is_regular_file(file)) {
    throw std::invalid_argument("there is no card '" + name +
                                "'. Name h200, h100, or a file that `warplab calibrate` wrote");
  }
  CardModel model{from_utf16(read_file(file)), file};
  estimate::parse_card(model.text, file.string());
  return model;
}

CardModel card_model_of(const fs::path& course_root) {
  Lab any;
  read_course_file(course_root / "labs/course.toml", any);
  return any.card;
}

Lab load_lab(const fs::path& folder) {
  const fs::path path = folder / "lab.toml";
  Lab lab{.name = folder.filename(), .folder = folder};
  if (lab.name.size() < 4 || lab.name.find_first_not_of("0123456789") != 2 || lab.name[2] != '_') {
    throw std::runtime_error(folder.string() + ": a lab's folder is named like 06_histogram");
  }
  read_course_file(folder.parent_path() / "course.toml", lab);
  const toml::table file = parse_file(path);
  allow_only(file, {"title", "task"});
  lab.title = text_of(required(file, "title"));
  for (const toml::node* task : list_of(file, "task")) lab.tasks.push_back(read_task(*task, lab));
  if (lab.tasks.empty()) refuse(file.source(), "a lab needs at least one [[task]]");
  return lab;
}

}  // namespace warplab
