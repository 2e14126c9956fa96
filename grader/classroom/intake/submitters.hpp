// Who handed in each submission of an export from Gradescope.
#pragma once

#include <map>

#include "classroom/intake/naming.hpp"
#include "support/files.hpp"

namespace warplab {

using Submitters = std::map<std::string, std::vector<Identity>>;  // by the submission's folder

Submitters read_submitters(const fs::path& metadata);

}  // namespace warplab
