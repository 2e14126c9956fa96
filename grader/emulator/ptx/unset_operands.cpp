#include <algorithm>

#include "emulator/ptx/rewrites.hpp"

namespace warplab::emulator::ptx {

void restore_unset_operands(Body& body) {
  constexpr std::uint64_t kFloatNan = 0x7fc0'0000;
  constexpr std::uint64_t kDoubleNan = 0x7ff8'0000'0000'0000;
  constexpr std::string_view kArithmetic[] = {"add", "sub", "mul", "fma", "div"};
  for (Statement& statement : body.statements) {
    const std::string_view name = statement.opcode.substr(0, statement.opcode.find('.'));
    if (statement.origin.in_library || !std::ranges::contains(kArithmetic, name)) continue;
    for (Value& operand : statement.operands) {
      const bool is_double = operand.kind == Value::kDouble;
      if ((operand.kind != Value::kFloat && !is_double) ||
          operand.bits != (is_double ? kDoubleNan : kFloatNan))
        continue;
      operand = {.kind = Value::kRegister,
                 .index = static_cast<std::uint32_t>(body.register_bytes.size())};
      body.register_bytes.push_back(is_double ? 8 : 4);
    }
  }
}

}  // namespace warplab::emulator::ptx
