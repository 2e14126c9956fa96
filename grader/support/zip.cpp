#include "support/zip.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <ctime>
#include <memory>
#include <stdexcept>

namespace warplab {

void write_zip(const fs::path& path, const std::vector<ZipEntry>& entries) {
  std::string bytes;
  const std::unique_ptr<archive, decltype(&archive_write_free)> zip(archive_write_new(),
                                                                    archive_write_free);
  const auto require = [&](bool succeeded) {
    if (succeeded) return;
    const char* cause = archive_error_string(zip.get());
    throw std::runtime_error("cannot write " + path.string() + ": " +
                             (cause ? cause : "no memory"));
  };
  const auto append = [](archive*, void* target, const void* data, std::size_t size) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
    return static_cast<la_ssize_t>(size);
  };
  require(archive_write_set_format_zip(zip.get()) == ARCHIVE_OK &&
          archive_write_set_bytes_in_last_block(zip.get(), 1) == ARCHIVE_OK &&
          archive_write_open(zip.get(), &bytes, nullptr, append, nullptr) == ARCHIVE_OK);
  for (const ZipEntry& entry : entries) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> header(archive_entry_new(),
                                                                               archive_entry_free);
    archive_entry_set_pathname(header.get(), entry.name.c_str());
    archive_entry_set_mode(header.get(), AE_IFREG | (entry.executable ? 0755 : 0644));
    archive_entry_set_size(header.get(), static_cast<la_int64_t>(entry.contents.size()));
    archive_entry_set_mtime(header.get(), std::time(nullptr), 0);
    require(archive_write_header(zip.get(), header.get()) >= ARCHIVE_WARN &&
            archive_write_data(zip.get(), entry.contents.data(), entry.contents.size()) >= 0);
  }
  require(archive_write_close(zip.get()) == ARCHIVE_OK);
  write_file(path, bytes);
}

}  // namespace warplab
