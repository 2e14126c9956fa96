// The code that the worker can run: the grader's kernels, and modules.
#pragma once

#include <string>

#include "worker/protocol.hpp"

namespace warplab {

// A file from `nvcc -fatbin` whose PTX is not compressed.
void load_kernels(const std::string& path);

// Runs the module's static initializers. Throws the dynamic linker's message.
void load_module(const std::string& path);

// Both give false when there is nothing of the step's name.
bool call_function(const Step& step, std::uint64_t& returned);
bool launch_kernel(const Step& step);

}  // namespace warplab
