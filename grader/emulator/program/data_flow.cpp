#include "emulator/program/data_flow.hpp"

#include <unordered_set>

#include "emulator/program/passes.hpp"

namespace warplab::emulator {

DataFlow::DataFlow(const Program& program, const Function& function, std::size_t registers)
    : writers_(registers), readers_(registers) {
  for (std::uint32_t i = function.first_segment; i < function.end_segment; ++i) {
    for (const Instruction& instruction : program.code_of(program.segments[i])) {
      if (instruction.is_twin) continue;
      instruction.for_each_read(
          [&](const Operand& read) { readers_[read.offset].push_back(&instruction); });
      instruction.for_each_write(
          [&](const Operand& written) { writers_[written.offset].push_back(&instruction); });
      if (instruction.access.kind != Access::kNone) accesses_.push_back(&instruction);
    }
  }
}

DataFlow::Instructions DataFlow::users_of(const Instruction& source) const {
  Instructions users;
  std::unordered_set<const Instruction*> seen;
  const auto add_readers = [&](const Operand& result) {
    for (const Instruction* reader : readers(result)) {
      if (seen.insert(reader).second) users.push_back(reader);
    }
  };
  source.for_each_write(add_readers);
  for (std::size_t done = 0; done < users.size();) {
    const Instruction& user = *users[done++];
    if (user.flow != Flow::kMemory) user.for_each_write(add_readers);
  }
  return users;
}

void find_registers_read_first(Program& program, Function& function, const ControlFlow& control,
                               const DataFlow& data, std::size_t registers) {
  const std::size_t nodes = control.successors().size();
  // Each holds the last register for which it was so.
  std::vector<std::size_t> written(nodes, registers);
  std::vector<std::size_t> needed_at_start(nodes, registers);
  std::vector<const Instruction*> first_write(nodes);
  for (std::uint32_t number = 0; number < registers; ++number) {
    Operand operand{number};
    for (const Instruction* writer : data.writers(operand)) {
      if (writer->guard) continue;
      const std::uint32_t node = control.node_of(*writer);
      if (std::exchange(written[node], number) != number) first_write[node] = writer;
    }
    std::vector<std::uint32_t> pending;
    const auto need = [&](std::uint32_t node) {
      if (std::exchange(needed_at_start[node], number) != number) pending.push_back(node);
    };
    for (const Instruction* reader : data.readers(operand)) {
      const std::uint32_t node = control.node_of(*reader);
      if (written[node] != number || first_write[node] >= reader) need(node);
      if (data.writers(operand).empty()) {
        program.segments[function.first_segment + node].reads_unwritten_register = true;
      }
    }
    while (!pending.empty()) {
      const std::uint32_t node = pending.back();
      pending.pop_back();
      for (const std::uint32_t before : control.predecessors()[node]) {
        if (written[before] != number) need(before);
      }
    }
    if (needed_at_start[0] != number) continue;
    data.readers(operand).front()->for_each_read([&](const Operand& read) {
      if (read.offset == number) operand = read;
    });
    function.read_first.push_back(operand);
    if (data.writers(operand).empty()) function.never_written.push_back(operand);
  }
}

}  // namespace warplab::emulator
