// Which instructions of a function write and read each register. Twins are left out.
#pragma once

#include <vector>

#include "emulator/program/control_flow.hpp"

namespace warplab::emulator {

class DataFlow {
 public:
  using Instructions = std::vector<const Instruction*>;

  DataFlow(const Program& program, const Function& function, std::size_t registers);

  // In the order of the code, and once for each operand.
  const Instructions& writers(const Operand& operand) const { return writers_[operand.offset]; }
  const Instructions& readers(const Operand& operand) const { return readers_[operand.offset]; }
  const Instructions& accesses() const { return accesses_; }

  // All that read the results of `source`, or what is computed from them in registers.
  Instructions users_of(const Instruction& source) const;

 private:
  std::vector<Instructions> writers_;
  std::vector<Instructions> readers_;
  Instructions accesses_;
};

}  // namespace warplab::emulator
