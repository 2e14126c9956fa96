// What a compiled task may not use, judged before any of it runs.
#pragma once

#include <string>

#include "course/course.hpp"

namespace warplab {

// Empty for an acceptable module; otherwise a sentence that tells the student what to remove.
// Throws when the file is no shared object.
std::string screen_module(const fs::path& module, const Task& task);

}  // namespace warplab
