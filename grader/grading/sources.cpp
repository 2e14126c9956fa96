#include "grading/sources.hpp"

#include <algorithm>
#include <stdexcept>

#include "harness/json.hpp"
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

InputFile read_source(const fs::path& root, const fs::path& name) {
  if (fs::file_size(root / name) > kMostSourceBytes) {
    throw std::length_error(name.string() + " is larger than the 1 MiB that a source file may be");
  }
  return {name, source_text(root / name)};
}

}  // namespace

std::string source_text(const fs::path& file) {
  std::string text = from_utf16(read_file(file));
  const bool is_utf8 = json_text(text).find("\uFFFD") == std::string::npos;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char next = text[at + 1];
    if (text[at] == '\r' && next != '\n' && next != '\r') text[at] = '\n';
    // In Shift-JIS, GBK and Big5 a letter's second byte can be a backslash, which would swallow
    // the next line or a string's end.
    const bool second_byte = !is_utf8 && at > 0 && static_cast<unsigned char>(text[at - 1]) >= 0x80;
    if (text[at] == '\\' && second_byte && (next == '"' || std::isspace(next & 0x7f) != 0)) {
      text[at] = '?';
    }
  }
  return text;
}

std::vector<InputFile> with_included_files(const fs::path& root, const fs::path& first,
                                           const std::vector<std::string>& left_out) {
  std::vector<InputFile> sources{read_source(root, first)};
  for (std::size_t next = 0; next < sources.size(); ++next) {
    const InputFile includer = sources[next];
    for (const std::string_view line : split_lines(includer.contents)) {
      const fs::path written = included_name(line);
      if (written.empty() || std::count(left_out.begin(), left_out.end(), written.filename()) > 0) {
        continue;
      }
      const fs::path name = (fs::path(includer.name).parent_path() / written).lexically_normal();
      const auto same = [&](const InputFile& source) { return source.name == name; };
      std::error_code unusable;
      if (name.is_absolute() || *name.begin() == ".." ||
          !fs::is_regular_file(root / name, unusable) ||
          std::any_of(sources.begin(), sources.end(), same)) {
        continue;
      }
      if (sources.size() == kMostFilesInATask) {
        throw std::length_error(first.string() + " includes more than 100 files of its own");
      }
      sources.push_back(read_source(root, name));
    }
  }
  return sources;
}

std::vector<InputFile> task_sources(const Selection& selection, const fs::path& work) {
  const Lab& lab = *selection.lab;
  const fs::path task_file = fs::path(lab.name) / selection.task->file_name();
  if (!fs::is_regular_file(work / task_file)) return {};
  std::vector<std::string> given;
  for (const InputFile& file : interface_files(lab))
    given.push_back(fs::path(file.name).filename());
  return with_included_files(work, task_file, given);
}

std::vector<InputFile> interface_files(const Lab& lab) {
  if (!fs::exists(lab.folder / lab.interface_name()))
    throw std::runtime_error("the lab's interface is missing: " +
                             (lab.folder / lab.interface_name()).string());
  return with_included_files(lab.folder.parent_path(), fs::path(lab.name) / lab.interface_name());
}

}  // namespace warplab
