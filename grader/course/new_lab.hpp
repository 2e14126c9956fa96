// A small lab that works, for an author to change.
#pragma once

#include <vector>

#include "support/files.hpp"

namespace warplab {

// Makes the course too, if `root` has none. Returns the files written, and replaces none.
std::vector<fs::path> write_new_lab(const fs::path& root, const std::string& name);

}  // namespace warplab
