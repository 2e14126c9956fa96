// Checks the program's host code with AddressSanitizer, if it was compiled with that. Memory that
// queued work uses is poisoned too, so that the same instrumentation notices a race with the
// device.
#pragma once

#include "host/messages.hpp"

namespace warplab::host {

// Also explains segmentation faults, which still end the program.
void watch_host_code();

HostBuffer buffer_overrun_by(Range range);
void forbid(Range range);
void mark_busy(const Touch& by_device);
void forget_busy();

}  // namespace warplab::host
