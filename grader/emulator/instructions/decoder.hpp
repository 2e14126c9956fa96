// Turns one PTX statement into instructions. A statement with a modifier that nothing asked for is
// refused, so an unknown variant never runs as a known one.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "emulator/instructions/builder.hpp"
#include "emulator/instructions/lanewise.hpp"

namespace warplab::emulator {

class Decoder;
using InstructionTable = std::unordered_map<std::string_view, void (*)(Decoder&)>;

void add_integer_instructions(InstructionTable& table);
void add_bit_instructions(InstructionTable& table);
void add_video_instructions(InstructionTable& table);
void add_comparison_instructions(InstructionTable& table);
void add_conversion_instructions(InstructionTable& table);
void add_move_instructions(InstructionTable& table);
void add_memory_instructions(InstructionTable& table);
void add_collective_instructions(InstructionTable& table);
void add_control_instructions(InstructionTable& table);
void add_texture_instructions(InstructionTable& table);
void add_tensor_instructions(InstructionTable& table);
// These two serve a statement whose type is theirs, and come first.
void add_float_instructions(InstructionTable& table);
void add_half_instructions(InstructionTable& table);

class Decoder {
 public:
  Decoder(FunctionBuilder& builder, const ptx::Statement& statement);

  void decode();
  void refuse(const std::string& feature);
  void require(bool condition) const {
    if (!condition) throw Refusal{};
  }

  // Modifiers. `choose` gives the position in `names` of the one that is there, or else -1.
  bool has(std::string_view name) { return choose({name}) == 0; }
  int choose(std::initializer_list<std::string_view> names);
  void ignore_prefixed(std::initializer_list<std::string_view> prefixes);
  Rounding rounding();
  Space space();
  Type type(std::size_t index = 0) const;
  std::size_t type_count() const { return types_.size(); }

  // Calls `make` with a value of whichever of Types is `type`.
  template <class... Types, class Make>
  auto for_type(Type type, Make make) const {
    std::common_type_t<decltype(make(Types{}))...> made{};
    require(((type == kTypeOf<Types> && (made = make(Types{}), true)) || ...));
    return made;
  }
  template <class Make>
  auto for_integer(Make make) const {
    return for_type<s32, u32, s64, u64, s16, u16>(type(), make);
  }
  template <class Make>
  auto for_float(Make make) const {
    return for_type<float, double>(type(), make);
  }
  // For results whose low bits need only the sources' low bits, so sign and size do not matter.
  template <class Make>
  auto for_width(Make make) const {
    return type().bytes == 8 ? make(u64{}) : make(u32{});
  }

  // Operands.
  std::size_t operand_count() const { return statement.operands.size(); }
  const ptx::Value& operand(std::size_t index) const;
  Operand source(const ptx::Value& value, Type type);
  Operand source(std::size_t index, Type type) { return source(operand(index), type); }
  Operand result(const ptx::Value& value, Type type);
  Operand constant(u64 bits, unsigned bytes = 4) { return builder.owner().constant(bits, bytes); }
  Operand constant_by_lane(auto value_of) {
    Row& row = program.constants.emplace_back();
    for (unsigned lane = 0; lane < kLanes; ++lane) row.lanes[lane] = value_of(lane);
    return {static_cast<u32>((program.constants.size() - 1) * sizeof(Row)), Operand::kConstants, 4};
  }
  // A register, or the address of a variable or function. The value's offset is left out.
  Operand base_of(const ptx::Value& value);

  // Instructions. A reference lasts until the next one is emitted.
  Instruction& emit(Handlers handler, std::initializer_list<Operand> results,
                    std::initializer_list<Operand> sources, Flow flow = Flow::kCompute);
  // A step on the way: its result is a new register.
  Operand apply(const Operation& operation, std::initializer_list<Operand> sources,
                Flow flow = Flow::kCompute);
  // The whole statement, "name result, sources...".
  Instruction& compute(const Operation& operation, Flow flow = Flow::kCompute);
  // Makes the last step write operand 0 instead of `value`, its new register.
  void finish_with(const Operand& value, Type type);
  void copy(const Operand& to, const Operand& from);
  Instruction& last() { return program.code.back(); }

  FunctionBuilder& builder;
  Program& program;
  const ptx::Statement& statement;
  Cost cost = Cost::kPlain;

 private:
  struct Widening {
    Operand from;
    Operand to;
    bool is_signed;
  };
  Operand register_of(const ptx::Value& value) const;
  Operand negated(const Operand& operand, Type type);

  std::string_view name_;
  std::vector<std::string_view> modifiers_;
  std::vector<Type> types_;
  std::vector<Widening> widenings_;
  std::size_t first_instruction_;
};

// An operand such as %tid.x; none when there is no register of that name.
Operand read_special_register(Decoder& decoder, std::string_view name);
// False when `name` is no function that the CUDA runtime gives to kernels.
bool emit_builtin_call(Decoder& decoder, std::string_view name, const Call& call);

// All lanes of the warp wait for each other, as in __syncwarp() if it `orders_memory`.
void emit_warp_meeting(Decoder& decoder, bool orders_memory);

// Steps for .ftz and .sat on a float.
Operand flush_denormal(Decoder& decoder, const Operand& value);
Operand saturate(Decoder& decoder, const Operand& value, Type type);

}  // namespace warplab::emulator
