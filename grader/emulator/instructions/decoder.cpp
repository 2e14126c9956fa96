#include "emulator/instructions/decoder.hpp"

#include "emulator/instructions/numbers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "emulator/execution/core.hpp"

namespace warplab::emulator {
namespace {

struct Tables {
  Tables() {
    for (const auto add :
         {add_integer_instructions, add_bit_instructions, add_comparison_instructions,
          add_conversion_instructions, add_move_instructions, add_memory_instructions,
          add_collective_instructions, add_control_instructions, add_video_instructions,
          add_texture_instructions, add_tensor_instructions}) {
      add(general);
    }
    add_float_instructions(floats);
    add_half_instructions(halves);
  }
  InstructionTable general;
  InstructionTable floats;
  InstructionTable halves;
};

std::string_view family_of(std::string_view opcode) {
  static constexpr std::pair<std::string_view, std::string_view> kFamilies[] = {
      {"wmma", "tensor cores"}, {"mma", "tensor cores"}, {"ldmatrix", "tensor cores"},
      {"tex", "textures"},      {"tld4", "textures"},    {"txq", "textures"},
      {"suld", "surfaces"},     {"sust", "surfaces"},
  };
  for (const auto& [prefix, family] : kFamilies) {
    if (opcode.starts_with(prefix)) return family;
  }
  return {};
}

void refuse_to_run(Warp& warp, const Instruction& instruction) {
  end_launch_with({.kind = Problem::kUnsupported,
                   .warp = warp,
                   .instruction = instruction,
                   .text = warp.core->program->refusals[instruction.immediate]});
}

void local_address(Warp& warp, const Instruction& instruction) {
  const Address start = slot_start(warp.frame->first_local + instruction.immediate);
  write_lanes<Address>(warp, instruction, [&](unsigned) { return kLocalWindow.base + start; });
}

}  // namespace

Decoder::Decoder(FunctionBuilder& builder, const ptx::Statement& statement)
    : builder(builder),
      program(builder.owner().program()),
      statement(statement),
      first_instruction_(program.code.size()) {
  for (std::string_view rest = statement.opcode; !rest.empty();) {
    const std::string_view part = rest.substr(0, rest.find('.'));
    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
    if (name_.empty()) {
      name_ = part;
    } else if (const auto named = ptx::type_named(part)) {
      types_.push_back(*named);
    } else {
      modifiers_.push_back(part);
    }
  }
}

void Decoder::decode() {
  static const Tables& tables = *new Tables;  // kernels may be launched while statics are destroyed
  const Type last_type = types_.empty() ? Type{} : types_.back();
  const InstructionTable& typed = last_type.is_half() ? tables.halves : tables.floats;
  const bool is_typed =
      (last_type.is_half() || last_type.kind == Type::kFloat) && typed.contains(name_);
  const InstructionTable& table = is_typed ? typed : tables.general;
  require(table.contains(name_));
  require(std::all_of(types_.begin(), types_.end(), [](Type type) { return type.bytes <= 8; }));
  table.at(name_)(*this);
  require(modifiers_.empty());
  if (program.code.size() > first_instruction_) last().cost = cost;
  for (const auto& [from, to, is_signed] : widenings_) {
    const Operation widen = is_signed ? conversion<s64, s32>() : conversion<u64, u32>();
    emit(widen.handler, {to}, {from}, Flow::kCopy);
  }
}

void Decoder::refuse(const std::string& feature) {
  const std::string_view family = family_of(statement.opcode);
  program.refusals.push_back(
      !feature.empty() ? feature
      : family.empty()
          ? fmt::format("the PTX instruction `{}`", statement.opcode)
          : fmt::format("this use of {} (the PTX instruction `{}`)", family, statement.opcode));
  program.code.push_back({.execute = refuse_to_run,
                          .immediate = program.refusals.size() - 1,
                          .line = builder.owner().line_index(statement.origin)});
}

int Decoder::choose(std::initializer_list<std::string_view> names) {
  const auto found =
      std::find_first_of(modifiers_.begin(), modifiers_.end(), names.begin(), names.end());
  if (found == modifiers_.end()) return -1;
  const auto position = std::find(names.begin(), names.end(), *found) - names.begin();
  modifiers_.erase(found);
  return static_cast<int>(position);
}

void Decoder::ignore_prefixed(std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    std::erase_if(modifiers_, [&](std::string_view name) { return name.starts_with(prefix); });
  }
}

Rounding Decoder::rounding() {
  return static_cast<Rounding>(std::max(0, choose({"rn", "rz", "rm", "rp"})));
}

Space Decoder::space() {
  for (const std::string_view name : modifiers_) {
    if (const auto named = ptx::space_named(name); named && has(name)) return *named;
  }
  return Space::kGeneric;
}

Type Decoder::type(std::size_t index) const {
  require(index < types_.size());
  return types_[index];
}

const ptx::Value& Decoder::operand(std::size_t index) const {
  require(index < operand_count());
  return statement.operands[index];
}

Operand Decoder::register_of(const ptx::Value& value) const {
  require(value.kind == ptx::Value::kRegister);
  const unsigned bytes = builder.body().register_bytes[value.index];
  require(bytes != 0 && bytes <= 8);
  return {value.index, Operand::kRegisters, static_cast<u8>(bytes > 4 ? 8 : 4)};
}

Operand Decoder::base_of(const ptx::Value& value) {
  if (value.kind == ptx::Value::kInteger) return constant(0, 8);
  if (value.kind == ptx::Value::kVariable) {
    const ptx::Variable& variable = builder.body().variables[value.index];
    if (variable.space == Space::kShared)
      return constant(builder.owner().shared_address(variable), 8);
    if (builder.is_kernel_parameter(value.index)) {
      return constant(kParameterWindow.base + builder.place_of(value.index).offset, 8);
    }
    require(variable.space == Space::kLocal || variable.space == Space::kParameter);
    const Operand address = builder.new_register(8);
    emit(local_address, {address}, {}).immediate = builder.local_slot(value.index);
    return address;
  }
  if (value.kind != ptx::Value::kSymbol) return register_of(value);
  if (const Operand special = read_special_register(*this, value.name)) return special;
  const Definition* definition = builder.find(value.name);
  if (definition == nullptr)
    throw Refusal{fmt::format("the undefined device name `{}`", value.name)};
  const bool shared =
      definition->variable != nullptr && definition->variable->space == Space::kShared;
  return constant(
      shared ? builder.owner().shared_address(*definition->variable) : definition->address, 8);
}

Operand Decoder::source(const ptx::Value& value, Type type) {
  Operand operand = value.is_literal() ? constant(value.bits_as(type), type.bytes) : base_of(value);
  if (!value.is_literal() && value.bits != 0) {
    require(operand.bytes == 8);
    operand =
        apply(wrapping_sum({Type::kUnsigned, 8}), {operand, constant(value.bits, 8)}, Flow::kSum);
  }
  if (operand.bytes == 8 && type.bytes <= 4) {
    operand = operand.is_register() ? apply(conversion<u32, u64>(), {operand}, Flow::kCopy)
                                    : constant(static_cast<u32>(program.value_of(operand)));
  }
  require(operand.bytes >= type.bytes);
  return value.negated ? negated(operand, type) : operand;
}

Operand Decoder::negated(const Operand& operand, Type type) {
  u64 flipped = u64{1} << (8 * type.bytes - 1);
  if (type.is_half()) flipped |= 0x8000;
  if (type.kind == Type::kPredicate) flipped = 1;
  const Operation flip = type.bytes == 8 ? traceable<u64(u64, u64)>(std::bit_xor<>{})
                                         : traceable<u32(u32, u32)>(std::bit_xor<>{});
  return apply(flip, {operand, constant(flipped, type.bytes)});
}

Operand Decoder::result(const ptx::Value& value, Type type) {
  if (value.name == "_") return builder.new_register(type.bytes);
  const Operand target = register_of(value);
  require(target.bytes >= type.bytes);
  if (target.bytes == 4 || type.bytes == 8) return target;
  return widenings_
      .emplace_back(Widening{builder.new_register(4), target, type.kind == Type::kSigned})
      .from;
}

Instruction& Decoder::emit(Handlers handler, std::initializer_list<Operand> results,
                           std::initializer_list<Operand> sources, Flow flow) {
  Instruction instruction{.execute = handler.execute,
                          .step = handler.step,
                          .trace = handler.trace,
                          .step_is_wide = handler.step_is_wide,
                          .flow = flow};
  std::copy(results.begin(), results.end(), instruction.out.begin());
  std::copy(sources.begin(), sources.end(), instruction.in.begin());
  instruction.line = builder.owner().line_index(statement.origin);
  instruction.text = statement.text;
  instruction.line_is_guessed = statement.origin.is_guess;
  instruction.in_library = statement.origin.in_library;
  if (statement.guard) {
    instruction.guard = register_of(*statement.guard);
    instruction.guard_negated = statement.guard->negated;
    require(instruction.guard.bytes == 4);
  }
  return program.code.emplace_back(instruction);
}

Operand Decoder::apply(const Operation& operation, std::initializer_list<Operand> sources,
                       Flow flow) {
  const Operand made = builder.new_register(operation.result.bytes);
  emit(operation.handler, {made}, sources, flow);
  return made;
}

Instruction& Decoder::compute(const Operation& operation, Flow flow) {
  require(operand_count() == operation.source_count + 1);
  std::array<Operand, 4> in;
  for (unsigned i = 0; i < operation.source_count; ++i) in[i] = source(i + 1, operation.sources[i]);
  return emit(operation.handler, {result(operand(0), operation.result)},
              {in[0], in[1], in[2], in[3]}, flow);
}

void Decoder::finish_with(const Operand& value, Type type) {
  const Operand target = result(operand(0), type);
  require(target.bytes == value.bytes);
  const bool just_made = program.code.size() > first_instruction_ && value.is_register() &&
                         last().out[0].is_register() && last().out[0].offset == value.offset;
  if (just_made) {
    last().out[0] = target;
  } else {
    copy(target, value);
  }
}

void Decoder::copy(const Operand& to, const Operand& from) {
  const Operation same = to.bytes == 8 ? conversion<u64, u64>() : conversion<u32, u32>();
  emit(same.handler, {to}, {from}, Flow::kCopy).is_move = to.bytes == from.bytes;
}

}  // namespace warplab::emulator
