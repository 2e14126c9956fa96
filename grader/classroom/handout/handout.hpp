// The repository that students get.
#pragma once

#include "course/course.hpp"
#include "support/zip.hpp"
#include "toolchain/installation.hpp"

namespace warplab {

// For the labs of `selections`. Only what is known to be harmless goes in, and the grader's own
// kernels only as bare PTX. Throws when a file may hold an answer.
// The grader comes from the folder `warplab`.
std::vector<ZipEntry> handout_files(const Course& course, const std::vector<Selection>& selections,
                                    const fs::path& warplab = installation().course_root);

// What a grader elsewhere needs besides.
std::vector<ZipEntry> hidden_case_files(const std::vector<Selection>& selections);

}  // namespace warplab
