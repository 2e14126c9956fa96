// What the emulated card lets a kernel be launched with.
#pragma once

#include <optional>

#include "emulator/runtime/registry.hpp"
#include "emulator/runtime/runtime.hpp"

namespace warplab::emulator {

struct LaunchProblem {
  cudaError_t status;
  std::string what;  // continues "kernel `k` is launched with "
  std::string cause;
};

std::optional<LaunchProblem> launch_problem(RegisteredKernel& kernel, const Launch& launch,
                                            std::size_t dynamic_shared_bytes);

// A kernel with launch bounds fits them, and a library's is tuned to fit. Each counts as needing
// the most that never limits anything.
int registers_of(const RegisteredKernel& kernel);

std::size_t dynamic_shared_limit(const RegisteredKernel& kernel);

// Blocks that one multiprocessor holds at a time.
int resident_blocks(RegisteredKernel& kernel, std::uint64_t block_threads,
                    std::size_t dynamic_shared_bytes);

}  // namespace warplab::emulator
