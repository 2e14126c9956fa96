// The errors in a compiler's output, moved to the student's own lines.
#pragma once

#include <string_view>
#include <vector>

#include "grading/result.hpp"

namespace warplab {

// Findings of the kind "error", in order, without warnings and repeats. An error inside a library
// is put at the line of `sources` that led to it. Empty if the output has no error in a known form.
std::vector<Finding> compile_errors(std::string_view output,
                                    const std::vector<SourceFile>& sources);

}  // namespace warplab
