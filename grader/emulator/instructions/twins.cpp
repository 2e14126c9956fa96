#include "emulator/instructions/twins.hpp"

#include <algorithm>

#include "emulator/execution/core.hpp"
#include "emulator/instructions/numbers.hpp"

namespace warplab::emulator {
namespace {

// No smaller buffer needs an index of more than 32 bits.
constexpr u64 kNearBytes = u64{1} << 31;

bool is_word_or_wider(Type type) { return type.is_integer() && type.bytes >= 4; }

Operand widened(Decoder& d, const Operand& value, bool is_signed) {
  if (value.bytes == 8) return value;
  return d.apply(is_signed ? lanewise([](s32 a) -> s64 { return a; })
                           : lanewise([](u32 a) -> u64 { return a; }),
                 {value});
}

// in[0] is an address register, and in[1] its twin.
void compare_address(Warp& warp, const Instruction& check) {
  const u64* real = warp.at<u64>(check.in[0]);
  const u64* twin = warp.at<u64>(check.in[1]);
  const LaneMask moved = lanes_where([&](unsigned lane) { return real[lane] != twin[lane]; });
  for_each_lane(moved & warp.active, [&](unsigned lane) {
    const Address meant = twin[lane] + check.immediate;
    const Allocation* buffer = warp.core->memory->find(meant);
    const Address got = real[lane] + check.immediate;
    const Allocation* reached = warp.core->memory->find(got);
    // A spare thread meant to go past the end, and at worst repeats another's work.
    const bool is_spare = buffer == nullptr || !buffer->in_bounds(meant, 1) ||
                          (reached != nullptr && reached != buffer);
    if (is_spare || meant - buffer->begin < kNearBytes) return;
    end_launch_with({Problem::kOverflowedAddress, warp, check, lane, got, meant});
  });
}

// in[0] and in[1] are compared, and in[2] and in[3] are their twins. `mode` has the outcomes that
// make the comparison true.
template <class T>
void compare_outcomes(Warp& warp, const Instruction& check) {
  const auto holds = [&](T a, T b) {
    return (check.mode & (a < b ? kLess : a == b ? kEqual : kGreater)) != 0;
  };
  for_each_lane(warp.active, [&](unsigned lane) {
    const auto value = [&](int index) { return warp.at<s64>(check.in[index])[lane]; };
    if (holds(value(0), value(1)) == holds(value(2), value(3))) return;
    for (const int side : {0, 1}) {
      if (value(side) < 0 && value(2 + side) >= 0)
        end_launch_with({Problem::kOverflowedBound, warp, check, lane,
                         static_cast<u64>(value(side)), static_cast<u64>(value(2 + side))});
    }
  });
}

const std::unordered_map<std::string_view, Operation>& operations_on_bits() {
  static const std::unordered_map<std::string_view, Operation> table{
      {"mov", lanewise([](u64 a) { return a; })},
      {"neg", lanewise([](u64 a) { return -a; })},
      {"not", lanewise([](u64 a) { return ~a; })},
      {"add", lanewise([](u64 a, u64 b) { return a + b; })},
      {"mul", lanewise([](u64 a, u64 b) { return a * b; })},
      {"sub", lanewise([](u64 a, u64 b) { return a - b; })},
      {"and", lanewise([](u64 a, u64 b) { return a & b; })},
      {"or", lanewise([](u64 a, u64 b) { return a | b; })},
      {"xor", lanewise([](u64 a, u64 b) { return a ^ b; })}};
  return table;
}

template <class T>
const std::unordered_map<std::string_view, Operation>& operations_on_numbers() {
  static const std::unordered_map<std::string_view, Operation> table{
      {"min", lanewise([](T a, T b) { return std::min(a, b); })},
      {"max", lanewise([](T a, T b) { return std::max(a, b); })},
      {"shr", lane_by_lane([](T a, u64 b) -> T { return a >> std::min<u64>(b, 63); })},
      {"div", lane_by_lane([](T a, T b) -> T { return b > 0 ? a / b : -1; })},
      {"rem", lane_by_lane([](T a, T b) -> T { return b > 0 ? a % b : -1; })}};
  return table;
}

}  // namespace

bool Twins::has_twin(std::uint32_t number) const {
  const unsigned bytes = number < declared_ ? builder_.body().register_bytes[number] : 0;
  return bytes == 4 || bytes == 8;
}

Operand Twins::twin_of(std::uint32_t number) {
  Operand& twin = twins_[number];
  if (!twin) twin = builder_.new_register(8);
  return twin;
}

Operand Twins::unwrapped(Decoder& d, std::size_t index, Type type) {
  const ptx::Value& value = d.operand(index);
  const bool plain = value.kind == ptx::Value::kRegister && value.bits == 0 && !value.negated;
  if (plain && has_twin(value.index)) return twin_of(value.index);
  return widened(d, d.source(index, type), true);
}

Operand Twins::number(Decoder& d, std::size_t index, Type type) {
  const Operand twin = unwrapped(d, index, type);
  if (type.bytes == 8) return twin;
  // PTX adds signed and unsigned values alike, so a negative twin may be a large unsigned value.
  const Operand real = widened(d, d.source(index, type), type.kind == Type::kSigned);
  return d.apply(lanewise([](s64 a, s64 b) { return a < 0 ? b : a; }), {twin, real});
}

Operand Twins::uncut(Decoder& d, std::string_view name) {
  if (d.type().bytes != 8 || d.operand_count() != 3 || d.operand(1).kind != ptx::Value::kRegister ||
      !d.operand(2).is_literal()) {
    return {};
  }
  const u64 literal = d.operand(2).bits;
  const auto combined = [&](const char* operation, const Operand& value, u64 constant) {
    return d.apply(operations_on_bits().at(operation), {value, d.constant(constant, 8)});
  };
  const auto keep_upper_half = [&](const Operand& value) {
    upper_halves_[d.operand(0).index] = value;
  };
  const auto upper = upper_halves_.find(d.operand(1).index);
  // The mask of 32 bits may have been scaled by the size of an element.
  const int width = std::bit_width(literal);
  if (name == "and" && width >= 32 && width <= 36 && literal >> (width - 16) == 0xffff) {
    return combined("and", unwrapped(d, 1, d.type()), literal | ~u64{} << width);
  }
  if (name == "shl" && literal >= 32 && literal < 64) {
    keep_upper_half(combined("mul", unwrapped(d, 1, d.type()), u64{1} << (literal - 32)));
  } else if (upper != upper_halves_.end() && name == "add" && u32(literal) == 0) {
    keep_upper_half(combined("add", upper->second, static_cast<s64>(literal) >> 32));
  } else if (upper != upper_halves_.end() && name == "shr" && literal <= 32 &&
             d.type().kind == Type::kSigned) {
    return combined("mul", upper->second, u64{1} << (32 - literal));
  }
  return {};
}

Operand Twins::compute(Decoder& d, std::string_view name) {
  const Type type = d.type();
  d.require(is_word_or_wider(type) && d.choose({"sat", "cc", "hi", "relu"}) < 0);
  if (const Operand twin = uncut(d, name)) return twin;
  if (name == "cvta") {
    d.require(d.has("global"));
    return unwrapped(d, 1, type);
  }
  if (name == "cvt") {
    const Type from = d.type(1);
    d.require(is_word_or_wider(from));
    return from.bytes < type.bytes ? number(d, 1, from) : unwrapped(d, 1, from);
  }
  if (name == "selp") {
    return d.apply(lanewise([](u64 a, u64 b, u32 first) { return first != 0 ? a : b; }),
                   {unwrapped(d, 1, type), unwrapped(d, 2, type), d.source(3, kTypeOf<bool>)});
  }
  const auto shift = [&] { return widened(d, d.source(2, kTypeOf<u32>), false); };
  if (name == "shl") {
    return d.apply(lanewise([](u64 a, u64 b) { return b < 64 ? a << b : 0; }),
                   {unwrapped(d, 1, type), shift()});
  }
  if (name == "mul" || name == "mad") {
    const bool wide = d.has("wide");
    const auto factor = [&](int at) { return wide ? number(d, at, type) : unwrapped(d, at, type); };
    const Operand product = d.apply(operations_on_bits().at("mul"), {factor(1), factor(2)});
    if (name == "mul") return product;
    return d.apply(operations_on_bits().at("add"),
                   {product, unwrapped(d, 3, wide ? kTypeOf<u64> : type)});
  }
  if (const auto found = operations_on_bits().find(name); found != operations_on_bits().end()) {
    const Operation& operation = found->second;
    return d.apply(operation, {unwrapped(d, 1, type),
                               operation.source_count == 2 ? unwrapped(d, 2, type) : Operand{}});
  }
  const auto& on_numbers =
      type.kind == Type::kSigned ? operations_on_numbers<s64>() : operations_on_numbers<u64>();
  d.require(on_numbers.contains(name));
  return d.apply(on_numbers.at(name),
                 {number(d, 1, type), name == "shr" ? shift() : number(d, 2, type)});
}

void Twins::check_address(Decoder& d, const ptx::Value& address) {
  const Space space = d.space();
  if (address.kind != ptx::Value::kRegister ||
      (space != Space::kGlobal && space != Space::kGeneric))
    return;
  const Operand real = d.base_of(address);
  if (real.bytes != 8) return;
  d.emit(compare_address, {}, {real, twin_of(address.index)}).immediate = address.bits;
}

void Twins::check_comparison(Decoder& d) {
  const Type type = d.type();
  if (!is_word_or_wider(type)) return;
  const u32 outcomes = accepted_outcomes(d);
  const bool is_signed = type.kind == Type::kSigned;
  const Operand left = number(d, 1, type);
  const Operand right = number(d, 2, type);
  const Operand gap = d.apply(operations_on_bits().at("sub"), {left, right});
  // Comparing with 0 or -1 is also how the compiler tests the top bit of an unsigned value.
  const ptx::Value& bound = d.operand(2);
  if (!is_signed || !bound.is_literal() || bound.bits + 1 > 1) {
    d.emit(is_signed ? compare_outcomes<s64> : compare_outcomes<u64>, {},
           {widened(d, d.source(1, type), is_signed), widened(d, d.source(2, type), is_signed),
            left, right})
        .mode = outcomes;
  }
  gaps_.push_back(gap);
}

void Twins::follow(const ptx::Statement& statement, const std::function<void()>& decode) {
  std::vector<Instruction>& code = builder_.owner().program().code;
  const std::string_view name = statement.opcode.substr(0, statement.opcode.find('.'));
  Decoder d(builder_, statement);
  const std::size_t start = code.size();
  bool computed = false;
  try {
    if (name == "st" || name == "red") {
      check_address(d, d.operand(0));
    } else if (name == "ld" || name == "atom") {
      check_address(d, d.operand(1));
    } else if (name == "setp") {
      check_comparison(d);
    } else if (const ptx::Value& result = d.operand(0);
               result.kind == ptx::Value::kRegister && has_twin(result.index)) {
      const Operand value = compute(d, name);
      d.copy(twin_of(result.index), value);
      computed = true;
    }
  } catch (const Refusal&) {
    code.resize(start);  // it is no arithmetic on indices
  }
  const std::size_t first = code.size();
  decode();
  const std::size_t end = code.size();
  for (std::size_t at = first; !computed && at < end; ++at) {
    for (const Operand& result : std::array(code[at].out)) {
      if (!result.is_register() || !has_twin(result.offset)) continue;
      const Operand value = widened(d, result, true);
      d.copy(twin_of(result.offset), value);
    }
  }
  for (std::size_t at = start; at < code.size(); ++at) code[at].is_twin = at < first || at >= end;
}

}  // namespace warplab::emulator
