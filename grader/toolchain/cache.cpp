#include "toolchain/cache.hpp"

#include "support/text.hpp"

namespace warplab {

std::optional<Built> read_cached(const fs::path& output) {
  try {
    if (sha256(read_file(output)) == read_file(output.parent_path() / "sha256"))
      return Built{output, read_file(output.parent_path() / "messages")};
  } catch (const std::system_error&) {
    // It is made again.
  }
  return std::nullopt;
}

// File by file, each whole, so that a damaged entry is mended under whoever else is using it.
Built write_cached(const fs::path& output, const std::string& contents,
                   const std::string& messages) {
  write_file(output, contents);
  write_file(output.parent_path() / "messages", messages);
  write_file(output.parent_path() / "sha256", sha256(contents));
  return {output, messages};
}

}  // namespace warplab
