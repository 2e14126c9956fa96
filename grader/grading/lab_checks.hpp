// A lab's checks are compiled when they are first needed, into a library for the checks program.
#pragma once

#include "course/course.hpp"

namespace warplab {

// Every .cpp file in the lab's folder of checks, and then those of its hidden cases.
std::vector<fs::path> check_sources(const Lab& lab);

// Changes whenever one of them does, or a header that they include.
std::string digest_of_checks(const Lab& lab);

// Each file is compiled again only when it has changed. Throws, naming the file and the line, when
// one does not compile.
fs::path build_checks(const Lab& lab, const std::vector<fs::path>& sources, const fs::path& cache);

}  // namespace warplab
