// Reads lab.toml, refusing whatever would make a grade wrong or surprising.
#include <algorithm>

#include "course/course.hpp"
#include "course/toml_values.hpp"

namespace warplab {
namespace {

int line_of(const toml::node& node) { return static_cast<int>(node.source().begin.line); }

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

const toml::table& table_of(const toml::node& node, const std::vector<std::string>& keys) {
  if (!node.is_table()) refuse(node.source(), "expected a table of " + join(keys, ", "));
  allow_only(*node.as_table(), keys);
  return *node.as_table();
}

Tier read_tier(const toml::node& node, const std::vector<Tier>& earlier) {
  const toml::table& table = table_of(node, {"workload", "speedup", "share", "points"});
  Tier tier{.speedup = table["speedup"].value_or(0.0),
            .share = table["share"].value_or(0.0),
            .points = points_in(required(table, "points")),
            .line = line_of(node)};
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
  Part part{text_of(required(table, "name")), points_in(required(table, "points")), line_of(node)};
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
            .points = points_in(required(table, "points")),
            .line = line_of(name)};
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

}  // namespace

Lab load_lab(const fs::path& folder) {
  const fs::path path = folder / "lab.toml";
  Lab lab{.name = folder.filename(), .folder = folder};
  if (lab.name.size() < 4 || lab.name.find_first_not_of("0123456789") != 2 || lab.name[2] != '_') {
    throw std::runtime_error(folder.string() + ": a lab's folder is named like 06_histogram");
  }
  const toml::table file = parse_file(path);
  allow_only(file, {"title", "task"});
  lab.title = text_of(required(file, "title"));
  for (const toml::node* task : list_of(file, "task")) lab.tasks.push_back(read_task(*task, lab));
  if (lab.tasks.empty()) refuse(file.source(), "a lab needs at least one [[task]]");
  return lab;
}

}  // namespace warplab
