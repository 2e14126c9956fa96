// Carries out a list of steps, and says what came of it.
#pragma once

#include <vector>

#include "worker/protocol.hpp"

namespace warplab {

// Leaves the device idle.
Activity run_steps(const RunSettings& settings, const std::vector<Step>& steps);

}  // namespace warplab
