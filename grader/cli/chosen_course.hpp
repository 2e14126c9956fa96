// Which course a command works on.
#pragma once

#include "course/course.hpp"

namespace warplab {

// As given to --course.
inline std::string course_argument;

// That one, or else the nearest from the working folder upwards, or else Warplab's own.
fs::path chosen_course_root();

// The same, for a class. Throws rather than take up a handout that a student may have changed.
Course course_for_grading();

}  // namespace warplab
