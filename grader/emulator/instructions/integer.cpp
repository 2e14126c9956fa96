#include <algorithm>
#include <limits>

#include "emulator/instructions/numbers.hpp"

namespace warplab::emulator {
namespace {

__extension__ using Int128 = __int128;
__extension__ using Unsigned128 = unsigned __int128;

// Holds any product of two T.
template <class T>
using Twice = std::conditional_t<
    std::is_signed_v<T>,
    std::conditional_t<sizeof(T) == 2, s32, std::conditional_t<sizeof(T) == 4, s64, Int128>>,
    std::conditional_t<sizeof(T) == 2, u32, std::conditional_t<sizeof(T) == 4, u64, Unsigned128>>>;

template <class T>
T negative_of(T a) {
  return convert<PlainType<T>>(0 - convert<std::make_unsigned_t<PlainType<T>>>(a));
}

template <class T>
auto full_product(T a, T b) {
  return convert<Twice<PlainType<T>>>(a) * convert<Twice<PlainType<T>>>(b);
}

s32 clamp_to_int(s64 value) { return std::clamp<s64>(value, INT32_MIN, INT32_MAX); }

// The carry of add.cc lies in a register of the function's own. As on a card, a - b is a + ~b + 1
// and sets the carry when nothing is borrowed; 128-bit division reads that with addc.
void add_with_carry(Decoder& d, const Operand& a, Operand b, bool subtract, bool carry_in,
                    bool carry_out) {
  const Operand carry = d.builder.carry_register();
  const Operand in = carry_in ? carry : d.constant(subtract ? 1 : 0);
  if (subtract)
    b = d.apply(d.for_width([]<class T>(T) { return lanewise([](T y) { return ~y; }); }), {b});
  const Operation add = d.for_width(
      []<class T>(T) { return lane_by_lane([](T x, T y, u32 c) -> T { return x + y + c; }); });
  const Operand sum = d.apply(add, {a, b, in});
  if (carry_out) {
    const Operation overflows = d.for_width([]<class T>(T) {
      return lane_by_lane([](T x, T y, u32 c) -> bool { return Twice<T>{x} + y + c > ~T{}; });
    });
    d.emit(overflows.handler, {carry}, {a, b, in});
  }
  d.finish_with(sum, d.type());
}

template <bool Subtract, bool CarryIn>
void add_or_subtract(Decoder& d) {
  const bool carry_out = d.has("cc");
  if (CarryIn || carry_out) {
    add_with_carry(d, d.source(1, d.type()), d.source(2, d.type()), Subtract, CarryIn, carry_out);
  } else if (d.has("sat")) {
    d.compute(Subtract ? lane_by_lane([](s32 a, s32 b) { return clamp_to_int(s64{a} - b); })
                       : saturating_sum());
  } else {
    d.compute(Subtract ? d.for_width([]<class T>(T) { return traceable<T(T, T)>(std::minus<>{}); })
                       : wrapping_sum(d.type()),
              Subtract ? Flow::kCompute : Flow::kSum);
  }
}

enum Part { kLow, kHigh, kWide };

Operation product(Decoder& d, int part) {
  d.require(part >= 0);
  if (part == kLow)
    return d.for_width([]<class T>(T) { return traceable<T(T, T)>(std::multiplies<>{}); });
  if (part == kWide) {
    return d.for_type<s32, u32, s16, u16>(d.type(), []<class T>(T) {
      return traceable<Twice<T>(T, T)>([](auto a, auto b) { return full_product(a, b); });
    });
  }
  return d.for_integer([]<class T>(T) {
    const auto upper_half = [](auto a, auto b) { return full_product(a, b) >> 8 * sizeof(T); };
    if constexpr (sizeof(T) == 8) {
      return lanewise([](T a, T b) -> T { return decltype(upper_half){}(a, b); });
    } else {
      return traceable<T(T, T)>(upper_half);
    }
  });
}

Operation product_of_24_bits(Decoder& d) {
  const int part = d.choose({"lo", "hi"});
  return d.for_type<s32, u32>(d.type(), [&]<class T>(T) {
    static constexpr auto kFull = [](T a, T b) {
      return s64{T(u32(a) << 8) >> 8} * (T(u32(b) << 8) >> 8);
    };
    return part == kHigh ? lane_by_lane([](T a, T b) -> T { return kFull(a, b) >> 16; })
                         : lane_by_lane([](T a, T b) -> T { return kFull(a, b); });
  });
}

void add_to_product(Decoder& d, const Operation& multiply, bool carry_in, bool carry_out) {
  const Type type = multiply.result;
  const Operand a = d.apply(multiply, {d.source(1, d.type()), d.source(2, d.type())});
  const Operand b = d.source(3, type);
  if (carry_in || carry_out) return add_with_carry(d, a, b, false, carry_in, carry_out);
  d.finish_with(
      d.apply(type.bytes == 4 && d.has("sat") ? saturating_sum() : wrapping_sum(type), {a, b}),
      type);
}

template <bool CarryIn>
void multiply_add(Decoder& d) {
  const int part = d.choose({"lo", "hi", "wide"});
  const bool carry_out = d.has("cc");
  if (part != kLow || CarryIn || carry_out)
    return add_to_product(d, product(d, part), CarryIn, carry_out);
  d.compute(d.for_width([]<class T>(T) {
    return traceable<T(T, T, T)>([](auto a, auto b, auto c) { return a * b + c; });
  }));
}

// Dividing by zero is no fault on a card: it gives all ones.
template <bool Remainder>
void divide(Decoder& d) {
  d.cost = Cost::kSlow;
  d.compute(d.for_integer([]<class T>(T) {
    const auto result = [](T a, T b) -> T {
      // These two would trap, or overflow.
      const bool negates = std::is_signed_v<T> && b == T(-1);
      const T safe = b == 0 || negates ? 1 : b;
      // Vector units divide only floats. Doubles are exact enough for up to 32 bits.
      using Number = std::conditional_t<sizeof(T) == 8, T, double>;
      const auto quotient = static_cast<T>(static_cast<Number>(a) / static_cast<Number>(safe));
      if (Remainder) return b == 0 ? ~T{} : a - quotient * safe;
      return b == 0 ? ~T{} : negates ? negative_of(a) : quotient;
    };
    if constexpr (sizeof(T) == 8) {
      return lane_by_lane(result);
    } else {
      return lanewise(result);
    }
  }));
}

// dp4a and dp2a. `mode` holds whether a and b are signed, and which of b's bytes come first.
template <unsigned Terms>
void dot_product(Warp& warp, const Instruction& instruction) {
  const auto part = [](u64 word, unsigned index, unsigned bits, bool is_signed) -> u32 {
    const u32 top = static_cast<u32>(word) << (32 - bits * (index + 1));
    return is_signed ? static_cast<u32>(static_cast<s32>(top) >> (32 - bits)) : top >> (32 - bits);
  };
  const u32 mode = instruction.mode;
  for_each_lane(warp.active, [&](unsigned lane) {
    u32 sum = warp.value(instruction.in[2], lane);
    for (unsigned i = 0; i < Terms; ++i) {
      sum += part(warp.value(instruction.in[0], lane), i, 32 / Terms, (mode & 1) != 0) *
             part(warp.value(instruction.in[1], lane), i + (mode >> 2), 8, (mode & 2) != 0);
    }
    warp.set_value(instruction.out[0], lane, sum);
  });
}

template <unsigned Terms>
void decode_dot_product(Decoder& d) {
  constexpr Type kWord = kTypeOf<u32>;
  const u32 first_byte = Terms == 2 && d.choose({"lo", "hi"}) == kHigh ? 2 : 0;
  d.compute({dot_product<Terms>, kWord, {kWord, kWord, kWord}, 3}).mode =
      (d.type(0).kind == Type::kSigned ? 1 : 0) | (d.type(1).kind == Type::kSigned ? 2 : 0) |
      first_byte << 2;
}

}  // namespace

Operation wrapping_sum(Type type) {
  return type.bytes == 8 ? traceable<u64(u64, u64)>(std::plus<>{})
                         : traceable<u32(u32, u32)>(std::plus<>{});
}

Operation saturating_sum() {
  return lane_by_lane([](s32 a, s32 b) { return clamp_to_int(s64{a} + b); });
}

void add_integer_instructions(InstructionTable& table) {
  table["add"] = add_or_subtract<false, false>;
  table["addc"] = add_or_subtract<false, true>;
  table["sub"] = add_or_subtract<true, false>;
  table["subc"] = add_or_subtract<true, true>;
  table["mul"] = [](Decoder& d) { d.compute(product(d, d.choose({"lo", "hi", "wide"}))); };
  table["mad"] = multiply_add<false>;
  table["madc"] = multiply_add<true>;
  table["mul24"] = [](Decoder& d) { d.compute(product_of_24_bits(d)); };
  table["mad24"] = [](Decoder& d) { add_to_product(d, product_of_24_bits(d), false, false); };
  table["div"] = divide<false>;
  table["rem"] = divide<true>;
  table["dp4a"] = decode_dot_product<4>;
  table["dp2a"] = decode_dot_product<2>;
  table["neg"] = [](Decoder& d) {
    d.compute(d.for_width(
        []<class T>(T) { return traceable<T(T)>([](auto a) { return negative_of(a); }); }));
  };
  table["abs"] = [](Decoder& d) {
    d.compute(d.for_type<s32, s64, s16>(d.type(), []<class T>(T) {
      return traceable<T(T)>([](auto a) { return choose(a < 0, negative_of(a), a); });
    }));
  };
  table["min"] = [](Decoder& d) {
    d.compute(d.for_integer([]<class T>(T) {
      return traceable<T(T, T)>([](auto a, auto b) { return choose(a < b, a, b); });
    }));
  };
  table["max"] = [](Decoder& d) {
    d.compute(d.for_integer([]<class T>(T) {
      return traceable<T(T, T)>([](auto a, auto b) { return choose(a > b, a, b); });
    }));
  };
  table["sad"] = [](Decoder& d) {
    d.compute(d.for_integer([]<class T>(T) {
      return lane_by_lane(
          [](T a, T b, T c) -> T { return u64(c) + u64(std::max(a, b)) - u64(std::min(a, b)); });
    }));
  };
}

}  // namespace warplab::emulator
