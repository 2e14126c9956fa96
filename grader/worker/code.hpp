// The code that the worker can run: the grader's kernels, and modules.
#pragma once

#include <string>

#include "worker/host_process.hpp"
#include "worker/protocol.hpp"

namespace warplab {

// A file from `nvcc -fatbin` whose PTX is not compressed.
void load_kernels(const std::string& path);

// On the emulator, modules run in a process of their own, which this starts.
void start_host_process(const std::string& program);
// Null on a card.
HostProcess* host_process();

// Runs the module's static initializers. Throws the dynamic linker's message.
void load_module(const std::string& path);

host::CallOutcome call_function(const Step& step);
// False when there is no kernel of the step's name.
bool launch_kernel(const Step& step);

}  // namespace warplab
