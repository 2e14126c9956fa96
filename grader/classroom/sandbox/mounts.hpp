// Which of the machine's files a sandbox shows.
#pragma once

#include <string>
#include <vector>

#include "support/process.hpp"

namespace warplab {

// The system, the toolkit, the host compiler and the libraries that this program was given.
std::vector<fs::path> tool_folders();

// The course, any installed copy of it, its build and cache, and the user's home.
std::vector<fs::path> private_folders();

// bubblewrap's arguments that show `access` under its own names. A hidden folder is empty but for
// the paths inside it that `access` names.
std::vector<std::string> mount_arguments(const Access& access, const std::vector<fs::path>& hidden);

}  // namespace warplab
