#include "classroom/intake/inventory.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "classroom/intake/archive.hpp"
#include "classroom/intake/names.hpp"
#include "grading/sources.hpp"
#include "support/text.hpp"
#include "toolchain/installation.hpp"

namespace warplab {
namespace {

// The download may be this many times as large as an archive inside it.
constexpr std::uint64_t kDownloadFactor = 20;
constexpr std::size_t kLongestName = 1000;

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> texts) {
  return std::find(texts.begin(), texts.end(), text) != texts.end();
}

// What systems, editors and build tools leave behind.
bool is_litter(std::string_view name, bool folder) {
  const std::string lower = lowercase(name);
  if (!folder && name.starts_with('.') && !may_hold_code(name) && !archive_stem(name)) return true;
  return lower.starts_with("._") || lower.starts_with(".#") || lower.starts_with(".trash") ||
         lower.ends_with(":zone.identifier") ||
         is_one_of(lower, {"__macosx", "thumbs.db", "desktop.ini", ".git", ".hg", ".svn",
                           ".warplab", ".cache", ".vs", ".vscode", ".idea", ".history", ".venv",
                           ".ipynb_checkpoints", "meson-private", "meson-logs", "cmakefiles"});
}

// A clone of the handout has the grader's own folders. A student called grader has others.
bool is_course_machinery(const fs::path& folder) {
  static const std::set<fs::path> parts = [] {
    std::set<fs::path> names{"skeletons", "cache"};
    for (const auto& entry : fs::directory_iterator(installation().course_root / "grader")) {
      names.insert(entry.path().filename());
    }
    return names;
  }();
  return folder.parent_path().filename() == "grader" && parts.contains(folder.filename());
}

bool is_side_folder(const std::string& name) {
  return name.starts_with('.') || is_one_of(name, {"build", "builddir", "grader"});
}

class Stocktaker {
 public:
  Stocktaker(fs::path staging, fs::path ignored, const ArchiveLimits& limits)
      : staging_(std::move(staging)), ignored_(std::move(ignored)), limits_(limits) {}

  std::vector<HandedIn> items;

  void read_folder(const fs::path& folder, const fs::path& prefix) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const std::string leaf = entry.path().filename();
      const fs::path name = prefix / leaf;
      std::error_code unreadable;
      if (is_litter(leaf, entry.is_directory(unreadable)) || is_course_machinery(name) ||
          entry.path() == ignored_) {
        continue;
      }
      if (entry.is_symlink() || entry.is_other()) {
        add_link(name);
      } else if (::access(entry.path().c_str(), R_OK) != 0) {
        items.push_back({name, entry.is_directory(), {}, "cannot be read: permission denied"});
      } else if (entry.is_directory()) {
        items.push_back({name, true});
        read_folder(entry.path(), name);
      } else if (archive_stem(leaf)) {
        read_inner_archive(entry.path(), name, nullptr);
      } else if (add_file(name, entry.file_size())) {
        items.back().stored = entry.path();
      }
    }
  }

  void read_loose_file(const fs::path& file) {
    if (add_file(file.filename(), fs::file_size(file))) items.back().stored = file;
  }

  void read_download(const fs::path& file) {
    Budget budget{limits_.bytes * kDownloadFactor, limits_.entries * kDownloadFactor};
    read_archive(file, {}, budget);
  }

 private:
  struct Budget {
    std::uint64_t most_bytes = 0;
    std::uint64_t most_entries = 0;
    std::uint64_t bytes = 0;
    std::uint64_t entries = 0;
    int depth = 0;  // 0 in the download itself

    void spend(std::uint64_t size) {
      if (size > most_bytes - bytes) {
        throw BadArchive(fmt::format("unpacks to more than the limit of {} MB", most_bytes >> 20));
      }
      bytes += size;
      if (++entries > most_entries) {
        throw BadArchive("holds more than the limit of " + with_commas(most_entries) + " files");
      }
    }
  };

  void add_link(const fs::path& name) {
    items.push_back({name});
    if (is_source(name) || archive_stem(name.filename().string()) || !name.has_extension()) {
      items.back().problem = "is a link or a device, and those are not followed";
    }
  }

  // Whether its contents are wanted.
  bool add_file(const fs::path& name, std::uint64_t size) {
    items.push_back({name});
    if (name.filename() == kGradescopeList) return true;
    if (size <= kMostSourceBytes) return may_hold_code(name);
    if (is_source(name))
      items.back().problem = "is larger than the 1 MiB that a source file may be";
    return false;
  }

  fs::path fresh_file() { return staging_ / std::to_string(files_staged_++); }

  // `around` is null for an archive that lies in no other student's archive.
  void read_inner_archive(const fs::path& file, const fs::path& name, Budget* around) {
    Budget own{limits_.bytes, limits_.entries};
    Budget& budget = around != nullptr ? *around : own;
    const std::size_t index = items.size();
    items.push_back({name, true});
    ++budget.depth;
    try {
      if (budget.depth > limits_.depth) {
        throw BadArchive(fmt::format("lies deeper than the limit of {} archives", limits_.depth));
      }
      read_archive(file, name, budget);
    } catch (const BadArchive& error) {
      items[index].problem = error.what();
    }
    --budget.depth;
  }

  // The part of an entry's name before any litter or machinery, and whether that is all of it.
  static std::pair<fs::path, bool> wanted_part(const fs::path& name, EntryKind kind) {
    fs::path part;
    auto steps_left = std::distance(name.begin(), name.end());
    for (const fs::path& step : name) {
      const bool folder = --steps_left > 0 || kind == EntryKind::kFolder;
      if (step.empty() || step == ".") continue;
      if (is_litter(step.string(), folder) || is_course_machinery(part / step))
        return {part, false};
      part /= step;
    }
    return {part, !part.empty()};
  }

  void read_archive(const fs::path& file, const fs::path& prefix, Budget& budget) {
    ArchiveReader reader(file);
    while (std::optional<ArchiveEntry> entry = reader.next()) {
      if (entry->name.size() > kLongestName) throw BadArchive("holds a name of over 1,000 bytes");
      std::replace(entry->name.begin(), entry->name.end(), '\\', '/');
      const fs::path written = entry->name;
      budget.spend(reader.can_skip() ? 0 : entry->size);
      if (written.is_absolute() || std::count(written.begin(), written.end(), "..") > 0) {
        items.push_back({prefix, false, {}, "holds " + entry->name + ", which leads out of it"});
        continue;
      }
      const auto [part, whole] = wanted_part(written, entry->kind);
      const fs::path name = prefix / part;
      if (!whole || entry->kind == EntryKind::kFolder) {
        if (!part.empty() && (items.empty() || items.back().name != name)) {
          items.push_back({name, true});
        }
      } else if (entry->kind == EntryKind::kLink) {
        add_link(name);
      } else {
        read_entry(reader, *entry, name, budget);
      }
    }
  }

  void read_entry(ArchiveReader& reader, const ArchiveEntry& entry, const fs::path& name,
                  Budget& budget) {
    const bool nested = archive_stem(name.filename().string()).has_value();
    if (!nested && !add_file(name, entry.size)) return;
    const fs::path copy = fresh_file();
    if (!nested) items.back().problem = "could not be unpacked";
    if (reader.can_skip()) budget.spend(entry.size);
    reader.save(entry, copy);
    if (nested) {
      read_inner_archive(copy, name, budget.depth == 0 ? nullptr : &budget);
      fs::remove(copy);
    } else {
      items.back() = {name, false, copy};
    }
  }

  fs::path staging_;
  fs::path ignored_;
  ArchiveLimits limits_;
  std::uint64_t files_staged_ = 0;
};

}  // namespace

bool is_source(const fs::path& name) {
  return is_one_of(lowercase(name.extension().string()),
                   {".cu", ".cuh", ".cuda", ".h", ".hpp", ".hh", ".hxx", ".inl", ".inc", ".tpp",
                    ".cpp", ".cxx", ".cc", ".c", ".def"});
}

bool may_hold_code(const fs::path& name) {
  const std::string lower = lowercase(name.filename().string());
  return is_source(name) || (lower.ends_with(".txt") && lower != "cmakelists.txt");
}

int side_folders_above(const fs::path& name) {
  const fs::path folder = name.parent_path();
  return static_cast<int>(std::count_if(folder.begin(), folder.end(), is_side_folder));
}

std::vector<HandedIn> take_inventory(const fs::path& download, const fs::path& staging,
                                     const fs::path& ignored, const ArchiveLimits& limits) {
  if (!fs::exists(download)) throw std::runtime_error("there is no " + download.string());
  Stocktaker taker(staging, ignored.empty() ? ignored : fs::weakly_canonical(fs::absolute(ignored)),
                   limits);
  try {
    if (fs::is_directory(download)) {
      taker.read_folder(fs::canonical(download), {});
    } else if (may_hold_code(download)) {
      taker.read_loose_file(fs::canonical(download));
    } else {
      taker.read_download(download);
    }
  } catch (const BadArchive& error) {
    throw std::runtime_error(download.string() + " " + error.what());
  }
  // Only code counts in a hidden or a build folder, and a hidden one with none is nobody's.
  std::erase_if(taker.items, [](const HandedIn& item) {
    const fs::path name = item.name;
    const bool aside = side_folders_above(name) > 0 || name.filename().string().starts_with('.');
    return aside && !is_source(name) && item.stored.empty() &&
           (item.problem.empty() || side_folders_above(name) > 1 || !name.has_extension());
  });
  for (HandedIn& item : taker.items) item.name = composed(item.name);
  std::stable_sort(taker.items.begin(), taker.items.end(),
                   [](const HandedIn& a, const HandedIn& b) { return a.name < b.name; });
  return std::move(taker.items);
}

}  // namespace warplab
