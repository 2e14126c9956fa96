// How long an H200 would take, from the emulator's counts alone. One model serves every lab.
#pragma once

#include <vector>

#include "trace/trace.hpp"
#include "worker/protocol.hpp"

namespace warplab {

double estimate_seconds(const std::vector<KernelRun>& kernels, const Usage& usage);

}  // namespace warplab
