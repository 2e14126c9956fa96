// The instructor's page on the whole class.
#pragma once

#include "classroom/marks/marks.hpp"

namespace warplab {

std::string summary_page(const ClassRecord& record, const std::vector<Standing>& standings,
                         const std::vector<Marks>& marks);

}  // namespace warplab
