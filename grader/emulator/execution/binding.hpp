// Compiles the executor's inner loops for one set of observers, and makes a program use them.
#pragma once

#include "emulator/execution/access.hpp"
#include "emulator/execution/path.hpp"

namespace warplab::emulator {

// Narrow accesses go lane by lane, and gain little from wider vectors.
template <class Heard>
Handler handler_for(const Access& access) {
  static const Handler handlers[][5] = {
      {load<Heard, 1>, load<Heard, 2>, vectorized<load<Heard, 4>>(), vectorized<load<Heard, 8>>(),
       vectorized<load<Heard, 16>>()},
      {store<Heard, 1>, store<Heard, 2>, vectorized<store<Heard, 4>>(),
       vectorized<store<Heard, 8>>(), vectorized<store<Heard, 16>>()},
      {nullptr, atomic<Heard, std::uint16_t>, vectorized<atomic<Heard, std::uint32_t>>(),
       vectorized<atomic<Heard, std::uint64_t>>()}};
  return handlers[access.kind - Access::kLoad][std::countr_zero(access.width)];
}

// Each core that runs the program must then have a `Heard` as its listener.
template <class Heard>
void bind_observers(Program& program) {
  program.run_path = vectorized<run_path<Heard>>();
  program.make_quiet = make_quiet<Heard>;
  program.tell_quiet_load = plain_step<tell_quiet_load<Heard>>;
  for (const std::uint32_t site : program.sites) {
    Instruction& instruction = program.code[site];
    const Access& access = instruction.access;
    instruction.execute = handler_for<Heard>(access);
    if (access.kind != Access::kLoad || access.strong) continue;
    instruction.step = instruction.in[0].bytes == 8 ? quiet_step_for<Heard, std::uint64_t>(access)
                                                    : quiet_step_for<Heard, std::uint32_t>(access);
    instruction.step_is_wide = true;
  }
  plan_steps(program);
}

}  // namespace warplab::emulator
