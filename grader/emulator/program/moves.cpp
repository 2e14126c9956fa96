#include "emulator/program/passes.hpp"

namespace warplab::emulator {

void skip_moves(Program& program, const Function& function, std::size_t registers) {
  const DataFlow data(program, function, registers);
  // Between two such registers, no path can change the source after a move and before its use.
  std::vector<bool> is_set_once(registers);
  for (std::uint32_t number = 0; number < registers; ++number) {
    const DataFlow::Instructions& writers = data.writers({number});
    is_set_once[number] = writers.size() == 1 && !writers.front()->guard;
  }
  for (const Operand& operand : function.read_first) is_set_once[operand.offset] = false;

  const std::span code(program.code.begin() + program.segments[function.first_segment].first,
                       program.code.end());
  std::vector<Operand> sources(registers);
  for (Instruction& move : code) {
    const Operand source = move.in[0];
    if (!move.is_move || !is_set_once[move.out[0].offset] ||
        (source.is_register() && !is_set_once[source.offset]))
      continue;
    sources[move.out[0].offset] = source;
    move.execute = do_nothing;
    move.in[0] = move.out[0] = {};
  }
  const auto go_to_source = [&](Operand& operand) {
    // Moves that never run may form a ring.
    for (std::size_t steps = 0;
         steps < registers && operand.is_register() && sources[operand.offset]; ++steps)
      operand = sources[operand.offset];
  };
  for (Instruction& instruction : code) {
    go_to_source(instruction.guard);
    std::ranges::for_each(instruction.in, go_to_source);
  }
}

}  // namespace warplab::emulator
