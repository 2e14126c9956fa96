// What a compiler has made, kept in a folder of its own. Several processes may share one.
#pragma once

#include <optional>

#include "support/files.hpp"

namespace warplab {

struct Built {
  fs::path output;       // empty when the code does not compile
  std::string messages;  // the compiler's
};

// Both take the output's path in that folder. Nothing when it is missing or damaged.
std::optional<Built> read_cached(const fs::path& output);
Built write_cached(const fs::path& output, const std::string& contents,
                   const std::string& messages);

}  // namespace warplab
