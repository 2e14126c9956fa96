// Reading archives. No entry is ever unpacked under its own name.
#pragma once

#include <clocale>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "support/files.hpp"

struct archive;

namespace warplab {

// The archive is at fault, not the machine.
struct BadArchive : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// "work" for "work.tar.gz"; nothing for a name that is no archive's.
std::optional<std::string> archive_stem(std::string_view file_name);

enum class EntryKind : std::uint8_t { kFile, kFolder, kLink };

struct ArchiveEntry {
  std::string name;
  EntryKind kind = EntryKind::kFile;
  std::uint64_t size = 0;  // as the archive claims
};

// While one lives, this thread's names are UTF-8, whatever the user's locale.
class Utf8Locale {
 public:
  Utf8Locale();
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale();

 private:
  locale_t ours_;
  locale_t before_;
};

class ArchiveReader {
 public:
  explicit ArchiveReader(const fs::path& path);

  std::optional<ArchiveEntry> next();
  // Whether passing over an entry is free; other formats must unpack it.
  bool can_skip() const;
  // Copies the current entry, which may be no longer than it claims.
  void save(const ArchiveEntry& entry, const fs::path& path);

 private:
  [[noreturn]] void fail() const;

  Utf8Locale locale_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace warplab
