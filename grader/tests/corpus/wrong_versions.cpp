#include "tests/corpus/wrong_versions.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <stdexcept>

namespace warplab {
namespace {

std::size_t only_place(const WrongVersion& version, const std::string& text) {
  const std::size_t at = version.source.find(text);
  if (at == std::string::npos || at != version.source.rfind(text)) {
    throw std::runtime_error(version.name + ": `" + text + "` must occur exactly once");
  }
  return at;
}

int line_with(const WrongVersion& version, const std::string& text) {
  if (text.empty()) return 0;
  const char* start = version.source.data();
  return static_cast<int>(std::count(start, start + only_place(version, text), '\n')) + 1;
}

WrongVersion edited(const Course& course, const std::string& name, const toml::table& entry) {
  const auto text = [&](const char* key) { return entry[key].value_or(std::string()); };
  const fs::path task = fs::path(text("base")).parent_path();
  WrongVersion version{
      .name = task / name,
      .selection = course.select(task.string()).front(),
      .source = read_file(course.root / "grader/tests/corpus/right" / (text("base") + ".cu")),
      .finding = text("finding"),
      .failure = text("failure"),
      .status = entry["status"].value_or("failed"),
      .says = text("says"),
      .points = entry["points"].value_or(0)};
  for (const toml::node& edit : entry.at("edits").ref<toml::array>()) {
    const auto& old_text = edit.ref<toml::array>().at(0).ref<std::string>();
    const auto& new_text = edit.ref<toml::array>().at(1).ref<std::string>();
    version.source.replace(only_place(version, old_text), old_text.size(), new_text);
  }
  version.line = line_with(version, text("at"));
  version.other_line = line_with(version, text("and_at"));
  if (version.finding.empty() && version.failure.empty() && version.status == "failed") {
    throw std::runtime_error(version.name + " has no expected diagnosis");
  }
  return version;
}

}  // namespace

std::vector<WrongVersion> wrong_versions(const Course& course) {
  std::vector<WrongVersion> versions;
  for (const Lab& lab : course.labs) {
    const fs::path file = course.root / "grader/tests/corpus/wrong" / (lab.name + ".toml");
    if (!fs::exists(file)) continue;
    for (const auto& [name, entry] : toml::parse_file(file.string())) {
      versions.push_back(edited(course, std::string(name.str()), entry.ref<toml::table>()));
    }
  }
  return versions;
}

}  // namespace warplab
