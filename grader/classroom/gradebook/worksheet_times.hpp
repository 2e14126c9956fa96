// When each student handed in, which Moodle's download leaves out and its worksheet has.
#pragma once

#include "classroom/run/class_record.hpp"
#include "support/files.hpp"

namespace warplab {

// Throws for a worksheet that is not in English, or that has none of the students.
void take_times_from_worksheet(const fs::path& file, ClassRecord& record);

}  // namespace warplab
