// Whole files and scratch folders. Failures throw, naming the path and the cause.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace warplab {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path);

// Makes missing folders. After a kill or a full disk the old contents are still there, whole.
void write_file(const fs::path& path, std::string_view contents);

// Makes missing folders, and does not wait for the disk: for files that need not outlast a crash.
void write_scratch_file(const fs::path& path, std::string_view contents);

// Removed, with all it holds, when it goes out of scope.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const fs::path& parent = fs::temp_directory_path());
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace warplab
