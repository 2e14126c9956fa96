// Turns the linker's complaints about cuBLAS and the like into refusals.
#pragma once

#include <string_view>
#include <vector>

#include "support/files.hpp"
#include "trace/trace.hpp"

namespace warplab {

// Each CUDA function that `linker_errors` calls undefined, once, at its first use. A use inside a
// library header is put at the line of `main_file` that names the function, if there is one.
std::vector<Unsupported> missing_cuda_functions(std::string_view linker_errors,
                                                const fs::path& main_file);

}  // namespace warplab
