// Large calls on the emulator.
//
// Up to the timed size a call runs whole. A larger one is probed: a sample of its blocks runs, with
// a watch for 32-bit overflow. The sample fails the case only for a fault that it has witnessed.
// If it looks odd in any other way, such as covering too little of the buffers, the call runs whole
// after all, and that run decides.
#pragma once

#include "harness/trial.hpp"

namespace warplab {

void emulate_at_scale(Device& device, std::size_t size, const TrialMaker& make);

// The work that a block may do in a whole run of that size, from a rehearsal at a smaller one.
std::uint64_t work_limit_for(Device& device, std::size_t size, const TrialMaker& make);

}  // namespace warplab
