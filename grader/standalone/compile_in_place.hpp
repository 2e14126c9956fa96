#pragma once

#include "toolchain/compiler.hpp"

namespace warplab {

// A build of `file` where it lies, so that its includes resolve and its line tables name real
// paths. It is cached until the file or a local header changes. Throws when it cannot be read.
Build compile_in_place(const fs::path& file, bool relocatable);

// True when the file includes omp.h.
bool uses_openmp(const fs::path& file);

}  // namespace warplab
