#include "course/new_lab.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <map>

#include "course/course.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

// The file in new_lab/, and where it goes.
constexpr std::pair<const char*, const char*> kLabFiles[] = {
    {"README.md", "labs/@LAB@/README.md"},
    {"lab.toml", "labs/@LAB@/lab.toml"},
    {"interface.cuh", "labs/@LAB@/@TOPIC@.cuh"},
    {"skeleton.cu", "labs/@LAB@/@TOPIC@.cu"},
    {"solution.cu", "solutions/@LAB@/@TOPIC@.cu"},
    {"baseline.cu", "grader/checks/@LAB@/baseline.cu"},
    {"checks.cpp", "grader/checks/@LAB@/checks.cpp"}};

std::string filled_in(std::string text, const Lab& lab) {
  for (const auto& [mark, word] :
       {std::pair<std::string, std::string>("@LAB@", lab.name), {"@TOPIC@", lab.topic()}}) {
    for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos;)
      text.replace(at, mark.size(), word);
  }
  return text;
}

void require_new_name(const fs::path& root, const Lab& lab) {
  if (::fnmatch("[0-9][0-9]_[a-z]*([a-z0-9_])", lab.name.c_str(), FNM_EXTMATCH) != 0) {
    throw std::runtime_error("'" + lab.name +
                             "' is no name for a lab. Write two digits, _ and a topic in "
                             "lower-case letters, as in 11_stencil");
  }
  if (nearest_course(root) != root) return;
  try {
    const Course course = load_course(root);
    for (const auto& [other, task] : course.select("")) {
      if (other->topic() == lab.topic() || task->name == lab.topic())
        throw std::invalid_argument(
            fmt::format("{} already uses the name {}", other->name, lab.topic()));
    }
  } catch (const std::runtime_error&) {
    // The course has no labs yet, or a mistake that `validate` will name.
  }
}

}  // namespace

std::vector<fs::path> write_new_lab(const fs::path& root, const std::string& name) {
  const Lab lab{.name = name};
  require_new_name(root, lab);
  const fs::path& warplab = installation().course_root;
  const auto model = [&](const std::string& file) {
    return filled_in(read_file(warplab / "grader/course/new_lab" / (file + ".in")), lab);
  };
  std::map<fs::path, std::string> files;
  for (const auto& [file, place] : kLabFiles) {
    const fs::path path = root / filled_in(place, lab);
    if (fs::exists(path))
      throw std::runtime_error(path.string() + " exists, so nothing was written");
    files[path] = model(file);
  }
  const fs::path settings = root / "labs/course.toml";
  if (!fs::exists(settings)) files[settings] = model("course.toml");
  if (!fs::exists(root / "labs/check_cuda.cuh"))
    files[root / "labs/check_cuda.cuh"] = read_file(warplab / "labs/check_cuda.cuh");
  std::vector<fs::path> written;
  for (const auto& [path, text] : files) write_file(written.emplace_back(path), text);
  fs::last_write_time(settings, fs::file_time_type::clock::now());  // so Meson looks for labs again
  return written;
}

}  // namespace warplab
