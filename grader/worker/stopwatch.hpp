// Times work on a card, or its host code on the emulator.
#pragma once

#include <functional>

#include "worker/protocol.hpp"

namespace warplab {

// Seconds from an idle device until all that `work` started has ended, on whatever stream.
double time_work(Clock clock, const std::function<void()>& work);

}  // namespace warplab
