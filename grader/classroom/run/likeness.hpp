// Answers that are the same but for names and comments. This is never a matter of points.
#pragma once

#include "classroom/run/standings.hpp"

namespace warplab {

// The same for two texts that differ only in layout, comments, strings and the choice of names.
std::string shape_of(const std::string& source);

// Fills in each standing's likenesses. Members of a team are not compared.
void point_out_likenesses(const ClassRecord& record, std::vector<Standing>& standings);

}  // namespace warplab
