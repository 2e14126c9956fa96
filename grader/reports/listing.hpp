// Source code with its findings, advice and cost beside each line.
#pragma once

#include <string>
#include <vector>

#include "grading/result.hpp"

namespace warplab {

// Problems and advice that belong to no line of `sources` come first, on their own.
std::string listing_html(const std::vector<SourceFile>& sources,
                         const std::vector<Finding>& problems, const std::vector<Advice>& advice,
                         const std::vector<LineCounts>& lines);

}  // namespace warplab
