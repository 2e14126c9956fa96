#include "classroom/handout/release.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "course/course.hpp"

namespace warplab {
namespace {

bool is_unused(const fs::path& folder) {
  return !fs::exists(folder) ||
         std::ranges::all_of(fs::directory_iterator(folder),
                             [](const fs::path& entry) { return entry.filename() == ".git"; });
}

void put(const ZipEntry& file, const fs::path& folder) {
  write_scratch_file(folder / file.name, file.contents);
  if (!file.executable) return;
  fs::permissions(folder / file.name,
                  fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                  fs::perm_options::add);
}

// What the grader no longer has. A lab that has left the course keeps its checks.
std::vector<fs::path> stale_files(const std::set<std::string>& names, const fs::path& folder) {
  std::vector<fs::path> stale;
  std::error_code absent;
  for (const auto& entry : fs::recursive_directory_iterator(folder / "grader", absent)) {
    const fs::path name = entry.path().lexically_relative(folder);
    const auto is_retired_lab = [&](const fs::path& part) {
      const fs::path lab_file = "labs" / part / "lab.toml";
      return !names.contains(lab_file) && fs::exists(folder / lab_file);
    };
    if (entry.is_regular_file() && !names.contains(name) &&
        std::ranges::none_of(name, is_retired_lab))
      stale.push_back(entry.path());
  }
  return stale;
}

}  // namespace

void write_handout(const std::vector<ZipEntry>& files, const fs::path& folder) {
  if (!is_unused(folder)) {
    throw std::runtime_error(folder.string() +
                             " is not empty, and may hold someone's work. Name a new folder" +
                             (is_handout(folder) ? ", or add --update." : "."));
  }
  for (const ZipEntry& file : files) put(file, folder);
}

std::vector<std::string> published_labs(const fs::path& folder) {
  if (is_unused(folder)) return {};
  if (!is_handout(folder))
    throw std::runtime_error(folder.string() + " is not a handout, so nothing was changed");
  std::vector<std::string> labs;
  for (const fs::path& lab : fs::directory_iterator(folder / "grader/skeletons"))
    labs.push_back(lab.filename());
  return labs;
}

HandoutChanges update_handout(const std::vector<ZipEntry>& files, const fs::path& folder) {
  std::set<std::string> names;
  for (const ZipEntry& file : files) names.insert(file.name);
  HandoutChanges changes;
  for (int number = 1; changes.backups.empty() || fs::exists(changes.backups); ++number)
    changes.backups = folder / ".warplab/backups" / ("update-" + std::to_string(number));
  for (const fs::path& file : stale_files(names, folder))
    changes.in_the_grader += fs::remove(file) ? 1 : 0;
  for (const ZipEntry& file : files) {
    const bool exists = fs::exists(folder / file.name);
    const std::string old = exists ? read_file(folder / file.name) : "";
    if (exists && old == file.contents) continue;
    if (file.name.starts_with("grader/")) {
      ++changes.in_the_grader;
    } else if (exists && file.name.starts_with("labs/") &&
               names.contains("grader/skeletons/" + file.name.substr(5))) {
      changes.kept_skeletons.push_back(file.name);
      continue;
    } else if (exists) {
      write_file(changes.backups / changes.replaced.emplace_back(file.name), old);
    }
    put(file, folder);
  }
  return changes;
}

}  // namespace warplab
