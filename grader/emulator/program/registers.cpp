#include "emulator/program/passes.hpp"

namespace warplab::emulator {
namespace {

struct Life {
  const Segment* segment = nullptr;
  const Instruction* last_use = nullptr;
  bool lasting = false;
  std::uint8_t rows = 0;
  bool placed = false;
  std::uint32_t row = 0;
};

// Reads come before writes.
template <class Visit>
void for_each_register_operand(Instruction& instruction, Visit visit) {
  if (instruction.guard.is_register()) visit(instruction.guard, false);
  for (Operand& operand : instruction.in) {
    if (operand.is_register()) visit(operand, false);
  }
  for (Operand& operand : instruction.out) {
    if (operand.is_register()) visit(operand, true);
  }
}

std::vector<Life> find_lives(Program& program, const Function& function, std::size_t registers) {
  std::vector<Life> lives(registers);
  for (const Segment& segment : program.segments_of(function)) {
    for (Instruction& instruction : program.code_of(segment)) {
      // Lanes can wait at these while other lanes of the warp run on.
      const bool waits = instruction.control >= Control::kBarrier;
      for_each_register_operand(instruction, [&](const Operand& operand, bool written) {
        Life& life = lives[operand.offset];
        const bool starts_here = life.segment == nullptr && written && !instruction.guard;
        if (waits || (life.segment != &segment && !starts_here)) life.lasting = true;
        life.segment = &segment;
        life.last_use = &instruction;
        life.rows = operand.bytes / 4;
      });
    }
  }
  return lives;
}

}  // namespace

void assign_registers(Program& program, Function& function, std::size_t registers) {
  std::vector<Life> lives = find_lives(program, function, registers);
  // Rows are never shared between widths, whose lanes lie differently.
  std::array<std::vector<std::uint32_t>, 3> free_rows;
  const auto place = [&](Life& life) {
    std::vector<std::uint32_t>& rows = free_rows[life.rows];
    if (rows.empty()) {
      rows.push_back(function.rows);
      function.rows += life.rows;
    }
    life.placed = true;
    life.row = rows.back();
    rows.pop_back();
  };
  const auto for_each_listed = [&](auto visit) {
    for (auto* list : {&function.gaps, &function.read_first, &function.never_written})
      std::ranges::for_each(*list, visit);
    for (LoopTest& test : function.loop_tests) {
      for (Operand& side : test.sides) {
        if (side.is_register()) visit(side);
      }
    }
  };
  for_each_listed([&](const Operand& operand) { lives[operand.offset].lasting = true; });
  for (Life& life : lives) {
    if (!life.lasting) continue;
    place(life);
    function.lasting.push_back({static_cast<std::uint32_t>(life.row * sizeof(Row)),
                                Operand::kRegisters, static_cast<std::uint8_t>(4 * life.rows)});
  }
  for_each_listed(
      [&](Operand& operand) { operand.offset = lives[operand.offset].row * sizeof(Row); });
  function.lasting_rows = function.rows;

  std::vector<const Life*> ended;
  for (const Segment& segment : program.segments_of(function)) {
    for (Instruction& instruction : program.code_of(segment)) {
      bool is_spare = instruction.out[0] && !instruction.guard;
      instruction.for_each_write(
          [&](const Operand& result) { is_spare &= !lives[result.offset].lasting; });
      if (is_spare) instruction.spare_lanes = kAllLanes;
      for_each_register_operand(instruction, [&](Operand& operand, bool) {
        Life& life = lives[operand.offset];
        if (!life.placed) place(life);
        operand.offset = life.row * sizeof(Row);
        if (life.lasting || life.last_use != &instruction) return;
        life.last_use = nullptr;
        ended.push_back(&life);
      });
      for (const Life* life : ended) free_rows[life->rows].push_back(life->row);
      ended.clear();
    }
  }
}

}  // namespace warplab::emulator
