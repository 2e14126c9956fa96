// Finds 32-bit overflow. Each integer register gets a 64-bit twin, which holds what the register
// would if no 32-bit arithmetic wrapped around. Wrapping alone is no fault, since hashes and the
// compiler's own range tests rely on it. It is one when it moves an access away from the far part
// of a buffer, or when a value that has turned negative changes a comparison.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "emulator/instructions/decoder.hpp"

namespace warplab::emulator {

class Twins {
 public:
  // `gaps` receives the registers that Function::gaps lists.
  Twins(FunctionBuilder& builder, std::vector<Operand>& gaps)
      : builder_(builder), gaps_(gaps), declared_(builder.body().register_bytes.size()) {}

  // Emits the twins' instructions around those that `decode` emits for the statement.
  void follow(const ptx::Statement& statement, const std::function<void()>& decode);

 private:
  bool has_twin(std::uint32_t number) const;
  Operand twin_of(std::uint32_t number);
  // For results whose low bits need only the sources' low bits, so the sign does not matter.
  Operand unwrapped(Decoder& d, std::size_t index, Type type);
  // The number that the operand stands for, as a value of `type`.
  Operand number(Decoder& d, std::size_t index, Type type);

  // The twin of the statement's result. Throws Refusal when that is simply the result.
  Operand compute(Decoder& d, std::string_view name);
  // The compiler also cuts a 64-bit value down to an int by a mask, or by shifting it up and back.
  // The twin of the result of such a step; none for any other statement.
  Operand uncut(Decoder& d, std::string_view name);
  void check_address(Decoder& d, const ptx::Value& address);
  void check_comparison(Decoder& d);

  FunctionBuilder& builder_;
  std::vector<Operand>& gaps_;
  std::size_t declared_;  // the registers after these are the decoder's own
  std::map<std::uint32_t, Operand> twins_;
  std::map<std::uint32_t, Operand> upper_halves_;  // unwrapped, of registers that were shifted up
};

}  // namespace warplab::emulator
