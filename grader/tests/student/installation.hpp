// An installed Warplab, outside the checkout.
#pragma once

#include <stdexcept>

#include "support/process.hpp"
#include "toolchain/installation.hpp"

namespace warplab {

inline const fs::path& installed_warplab() {
  static const TemporaryFolder destination;
  static const fs::path program = [] {
    const Outcome outcome =
        run_process({{"meson", "install", "--no-rebuild", "-C",
                      installation().programs.parent_path(), "--destdir", destination.path()}});
    for (const auto& entry : fs::recursive_directory_iterator(destination.path())) {
      if (entry.is_symlink() && entry.path().filename() == "warplab") return entry.path();
    }
    throw std::runtime_error(outcome.output + outcome.errors);
  }();
  return program;
}

inline Command installed_command(std::vector<std::string> arguments, const fs::path& folder) {
  arguments.insert(arguments.begin(), installed_warplab());
  return {arguments, {{"WARPLAB_CACHE", default_cache_folder()}}, folder};
}

}  // namespace warplab
