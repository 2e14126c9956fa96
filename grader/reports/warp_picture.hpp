// A warp's 32 lanes drawn onto memory sectors or shared-memory banks.
#pragma once

#include <string>
#include <vector>

#include "grading/result.hpp"

namespace warplab {

// The most wasteful recorded requests, each beside the same bytes packed. Where nothing is wasted,
// the busiest line's request alone.
std::string warp_pictures_html(const std::vector<LineCounts>& lines,
                               const std::vector<SourceFile>& sources);

}  // namespace warplab
