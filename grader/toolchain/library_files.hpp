#pragma once

#include <algorithm>
#include <filesystem>
#include <string_view>
#include <vector>

#include "toolchain/configuration.hpp"

namespace warplab {

// Whether a source file is the toolkit's, the system's or one that nvcc generated. A finding skips
// such lines and names the user's line that called them.
inline bool is_library_path(const std::filesystem::path& file) {
  const auto resolved = [](const std::filesystem::path& path) {
    std::error_code unreadable;
    return std::filesystem::weakly_canonical(path, unreadable).string();
  };
  // Where the compilers look for headers by themselves.
  static const std::vector<std::string> folders = [&] {
    std::vector<std::string> all{WARPLAB_INCLUDE_FOLDERS};
    for (std::string& folder : all) folder = resolved(folder) + "/";
    return all;
  }();
  const std::string path = resolved(file);
  return file.filename().string().starts_with("tmpxft_") ||
         file.filename().string().ends_with(".cudafe1.stub.c") ||
         std::ranges::any_of(folders,
                             [&](const std::string& folder) { return path.starts_with(folder); });
}

}  // namespace warplab
