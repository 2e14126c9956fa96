#include "classroom/intake/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>

#include <array>

#include "support/descriptor.hpp"
#include "support/text.hpp"

namespace warplab {

std::optional<std::string> archive_stem(std::string_view file_name) {
  const std::string lower = lowercase(file_name);
  for (const std::string_view ending :
       {".zip", ".tar", ".tgz", ".7z", ".rar", ".gz", ".bz2", ".xz", ".zst"}) {
    if (!lower.ends_with(ending)) continue;
    const std::size_t end = lower.size() - ending.size();
    // Canvas numbers a second x.tar.gz as x.tar-1.gz.
    const std::size_t tar = lower.rfind(".tar", end - 1);
    std::string stem(file_name.substr(0, end));
    return tar == std::string::npos ? stem : stem.erase(tar, 4);
  }
  return std::nullopt;
}

Utf8Locale::Utf8Locale()
    : ours_(::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), before_(::uselocale(ours_)) {}

Utf8Locale::~Utf8Locale() {
  ::uselocale(before_);
  if (ours_ != nullptr) ::freelocale(ours_);
}

ArchiveReader::ArchiveReader(const fs::path& path)
    : archive_(archive_read_new(), archive_read_free) {
  // Only a zip's directory, at its end, shows that a download is whole.
  for (const auto support : {archive_read_support_format_zip_seekable,
                             archive_read_support_format_tar, archive_read_support_format_7zip,
                             archive_read_support_format_rar, archive_read_support_format_rar5,
                             archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                             archive_read_support_filter_xz, archive_read_support_filter_zstd}) {
    support(archive_.get());
  }
  if (archive_read_open_filename(archive_.get(), path.c_str(), 1 << 16) != ARCHIVE_OK) fail();
}

void ArchiveReader::fail() const {
  const char* cause = archive_error_string(archive_.get());
  throw BadArchive("is a damaged or incomplete archive (" +
                   std::string(trim(cause != nullptr ? cause : "no cause given")) + ")");
}

std::optional<ArchiveEntry> ArchiveReader::next() {
  archive_entry* entry = nullptr;
  const int status = archive_read_next_header(archive_.get(), &entry);
  if (status == ARCHIVE_EOF) return std::nullopt;
  if (status < ARCHIVE_WARN) fail();
  const char* name = archive_entry_pathname(entry);
  if (name == nullptr) fail();
  const bool file =
      archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == nullptr;
  const bool folder = archive_entry_filetype(entry) == AE_IFDIR;
  return ArchiveEntry{name,
                      file ? EntryKind::kFile : (folder ? EntryKind::kFolder : EntryKind::kLink),
                      static_cast<std::uint64_t>(archive_entry_size(entry))};
}

bool ArchiveReader::can_skip() const {
  return archive_format(archive_.get()) == ARCHIVE_FORMAT_ZIP;
}

void ArchiveReader::save(const ArchiveEntry& entry, const fs::path& path) {
  const std::string failure = "cannot write " + path.string();
  const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600),
                        failure);
  std::array<char, 1 << 16> buffer{};
  std::uint64_t saved = 0;
  while (const la_ssize_t count = archive_read_data(archive_.get(), buffer.data(), buffer.size())) {
    if (count < 0) fail();
    saved += count;
    if (saved > entry.size) throw BadArchive("is an archive that misstates its files' sizes");
    file.write_all({buffer.data(), static_cast<std::size_t>(count)}, failure);
  }
}

}  // namespace warplab
