// Writing a zip archive. Link with zip_dep.
#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace warplab {

struct ZipEntry {
  std::string name;  // in UTF-8
  std::string contents;
  bool executable = false;
};

// Replaces `path` as write_file does.
void write_zip(const fs::path& path, const std::vector<ZipEntry>& entries);

}  // namespace warplab
