// Gradescope's autograder: what is uploaded, and what it answers.
#pragma once

#include "grading/result.hpp"
#include "support/zip.hpp"

namespace warplab {

// The scripts, with the handout under course/. `labs` are the arguments of --lab.
std::vector<ZipEntry> gradescope_files(std::vector<ZipEntry> handout,
                                       const std::vector<std::string>& labs);

// results.json. `remarks` are sentences on the files that were handed in.
std::string gradescope_results(const Report& report, const std::vector<std::string>& remarks,
                               double seconds);

}  // namespace warplab
