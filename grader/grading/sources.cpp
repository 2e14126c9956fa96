#include "grading/sources.hpp"

#include <algorithm>
#include <stdexcept>

#include "support/text.hpp"

namespace warplab {
namespace {

constexpr std::size_t kMostFilesInATask = 100;

// The name in `#include "name"`; empty for any other line.
std::string_view included_name(std::string_view line) {
  const std::size_t hash = line.find('#');
  if (hash == std::string_view::npos) return {};
  line = trim(line.substr(hash + 1));
  if (!line.starts_with("include")) return {};
  line = trim(line.substr(7));
  if (!line.starts_with('"')) return {};
  return line.substr(1, line.find('"', 1) - 1);
}

InputFile read_source(const fs::path& work, const fs::path& name) {
  if (fs::file_size(work / name) > kMostSourceBytes) {
    throw std::length_error(name.string() + " is larger than the 1 MiB that a source file may be");
  }
  return {name, read_file(work / name)};
}

}  // namespace

std::vector<InputFile> task_sources(const Selection& selection, const fs::path& work) {
  const fs::path task_file = fs::path(selection.lab->name) / selection.task->file_name();
  if (!fs::is_regular_file(work / task_file)) return {};
  std::vector<InputFile> sources{read_source(work, task_file)};
  for (std::size_t next = 0; next < sources.size(); ++next) {
    const InputFile includer = sources[next];
    for (const std::string_view line : split_lines(includer.contents)) {
      const fs::path written = included_name(line);
      if (written.empty() || written.filename() == selection.lab->interface_name()) continue;
      const fs::path name = (fs::path(includer.name).parent_path() / written).lexically_normal();
      const auto same = [&](const InputFile& source) { return source.name == name; };
      std::error_code unusable;
      if (name.is_absolute() || *name.begin() == ".." ||
          !fs::is_regular_file(work / name, unusable) ||
          std::any_of(sources.begin(), sources.end(), same)) {
        continue;
      }
      if (sources.size() == kMostFilesInATask) {
        throw std::length_error(task_file.string() + " includes more than 100 files of its own");
      }
      sources.push_back(read_source(work, name));
    }
  }
  return sources;
}

}  // namespace warplab
