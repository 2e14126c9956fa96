// The instructor's page on the whole class.
#pragma once

#include "classroom/run/standings.hpp"

namespace warplab {

std::string summary_page(const ClassRecord& record, const std::vector<Standing>& standings);

}  // namespace warplab
