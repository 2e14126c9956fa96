// The repository that students get.
#pragma once

#include "course/course.hpp"
#include "support/zip.hpp"

namespace warplab {

// For the labs of `selections`. Only what is known to be harmless goes in, and the grader's own
// kernels only as bare PTX. Throws when a file may hold an answer.
std::vector<ZipEntry> handout_files(const Course& course, const std::vector<Selection>& selections);

// Throws unless `folder` is new, empty or a fresh git repository.
void write_handout(const std::vector<ZipEntry>& files, const fs::path& folder);

}  // namespace warplab
