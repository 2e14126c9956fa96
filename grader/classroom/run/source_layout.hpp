// A class's code, as JPlag, Dolos and MOSS read it.
#pragma once

#include "classroom/run/results_folder.hpp"
#include "course/course.hpp"
#include "support/zip.hpp"

namespace warplab {

// base/skeletons.cpp, then submissions/NAME.cpp with all the files of each student or team.
// None of the three knows the extension .cu.
std::vector<ZipEntry> source_layout(const Course& course, const ClassRecord& record,
                                    const ResultsFolder& folder);

}  // namespace warplab
