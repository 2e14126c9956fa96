#include "emulator/launch/observed_core.hpp"

#include "emulator/execution/binding.hpp"

namespace warplab::emulator {

void bind_all_observers(Program& program) { bind_observers<AllObservers>(program); }

}  // namespace warplab::emulator
