#include "benchmarks/estimates/versions.hpp"

#include <algorithm>

#include "harness/json.hpp"
#include "support/text.hpp"

namespace warplab {

WARPLAB_JSON(Recording, card, toolkit, timings)

namespace {

fs::path recording_file(const fs::path& folder, bool held_out) {
  return folder / (held_out ? "held_out.json" : "fitting.json");
}

}  // namespace

std::vector<Version> right_versions(const Course& course, const std::string& folder) {
  const std::string list = read_file(recordings_folder(course) / "held_out.txt");
  const std::vector<std::string_view> held_out = split_lines(list);
  std::vector<Version> versions;
  for (const fs::path& file :
       fs::recursive_directory_iterator(course.root / "grader/tests/corpus" / folder)) {
    if (file.extension() != ".cu") continue;
    const fs::path task = file.parent_path().filename();
    const std::string name = task / file.stem();
    versions.push_back({name, course.select(task.string()).front(), file,
                        std::count(held_out.begin(), held_out.end(), name) > 0});
  }
  std::sort(versions.begin(), versions.end(),
            [](const Version& a, const Version& b) { return a.name < b.name; });
  return versions;
}

std::vector<Version> timed_versions(const Course& course) {
  std::vector<Version> versions = right_versions(course);
  std::erase_if(versions, [](const Version& one) { return one.selection.task->tiers.empty(); });
  return versions;
}

fs::path recordings_folder(const Course& course) {
  return course.root / "grader/benchmarks/estimates";
}

Recording load_recording(const fs::path& folder, bool held_out) {
  const fs::path file = recording_file(folder, held_out);
  if (!fs::exists(file)) return {};
  return nlohmann::json::parse(read_file(file)).get<Recording>();
}

void save_recording(const fs::path& folder, bool held_out, const Recording& recording) {
  write_file(recording_file(folder, held_out), json_text(recording, 1) + "\n");
}

}  // namespace warplab
