// Tells when a source file or one of its headers has changed.
#pragma once

#include <vector>

#include "support/files.hpp"

namespace warplab {

// Of `file`, and of every file beside it or in `roots` that it may include, whatever #if says.
std::string digest_with_includes(const fs::path& file, const std::vector<fs::path>& roots);

}  // namespace warplab
