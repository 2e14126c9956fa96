#include "benchmarks/estimates/versions.hpp"

#include <algorithm>

#include "harness/json.hpp"

namespace warplab {

WARPLAB_JSON(Recording::Times, name, seconds, baseline_seconds, limit_seconds)
WARPLAB_JSON(Recording, card, toolkit, versions, kernels)

std::vector<Version> right_versions(const Course& course, const std::string& folder) {
  std::vector<Version> versions;
  for (const fs::path& file :
       fs::recursive_directory_iterator(course.root / "grader/tests/corpus" / folder)) {
    if (file.extension() != ".cu") continue;
    const fs::path task = file.parent_path().filename();
    versions.push_back({task / file.stem(), course.select(task.string()).front(), file});
  }
  std::ranges::sort(versions, {}, &Version::name);
  return versions;
}

std::vector<Version> timed_versions(const Course& course, const std::string& set) {
  std::vector<Version> versions = right_versions(course, set == "studied" ? "right" : set);
  std::erase_if(versions, [](const Version& one) { return one.selection.task->tiers.empty(); });
  return versions;
}

std::vector<Timing> Recording::timings_of(const std::string& version) const {
  if (!versions.contains(version)) throw std::runtime_error(version + " has not been recorded");
  std::vector<Timing> timings;
  for (const Times& times : versions.at(version)) {
    timings.push_back({.name = times.name,
                       .seconds = times.seconds,
                       .baseline_seconds = times.baseline_seconds,
                       .limit_seconds = times.limit_seconds});
  }
  return timings;
}

fs::path estimates_folder(const Course& course) {
  return course.root / "grader/benchmarks/estimates";
}

fs::path recording_file(const Course& course, const std::string& set, const std::string& card) {
  return estimates_folder(course) / "times" / (set + "." + card + ".json");
}

Recording load_recording(const fs::path& file) {
  if (!fs::exists(file)) return {};
  return nlohmann::json::parse(read_file(file)).get<Recording>();
}

void save_recording(const fs::path& file, const Recording& recording) {
  write_file(file, json_text(recording, 1) + "\n");
}

}  // namespace warplab
