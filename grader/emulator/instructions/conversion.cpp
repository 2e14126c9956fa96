// cvt, in steps: widen the source exactly, round or clamp it, then narrow it.
#include <algorithm>
#include <limits>

#include "emulator/instructions/numbers.hpp"

namespace warplab::emulator {
namespace {

template <class Make>
Operation for_any_integer(Decoder& d, Type type, Make make) {
  return d.for_type<s32, u32, s64, u64, s16, u16, s8, u8>(type, make);
}

// Makes the whole lane hold a narrow integer's value.
Operand extend_narrow(Decoder& d, const Operand& value, Type type) {
  if (type.bytes >= 4) return value;
  return d.apply(d.for_type<s16, u16, s8, u8>(
                     type, []<class T>(T) { return lanewise([](T a) { return a; }); }),
                 {value}, Flow::kCopy);
}

Operand extend_to_64_bits(Decoder& d, const Operand& value, Type type) {
  if (type.bytes == 8) return value;
  return d.apply(type.kind == Type::kSigned ? conversion<s64, s32>() : conversion<u64, u32>(),
                 {value}, Flow::kCopy);
}

Operand integer_to_integer(Decoder& d, Operand value, Type to, Type from) {
  value = extend_narrow(d, value, from);
  if (d.has("sat")) {
    const Operation clamp = for_any_integer(d, to, []<class T>(T) {
      return lane_by_lane([](s64 a, bool is_signed) -> T {
        if (is_signed && a < 0) return std::max<s64>(a, std::numeric_limits<T>::min());
        return std::min<u64>(a, std::numeric_limits<T>::max());
      });
    });
    return d.apply(
        clamp, {extend_to_64_bits(d, value, from), d.constant(from.kind == Type::kSigned ? 1 : 0)});
  }
  if (to.bytes == 8) return extend_to_64_bits(d, value, from);
  if (from.bytes == 8) value = d.apply(conversion<u32, u64>(), {value}, Flow::kCopy);
  return extend_narrow(d, value, to);
}

// Goes to a double whose later rounding to 16 bits is that of the integer itself.
double rounded_to_odd(u64 bits, bool is_signed) {
  const bool negative = is_signed && static_cast<s64>(bits) < 0;
  u64 magnitude = negative ? 0 - bits : bits;
  if (magnitude >> 53 != 0 && (magnitude & 0x7ff) != 0)
    magnitude = (magnitude & ~u64{0x7ff}) | 0x800;
  return negative ? -static_cast<double>(magnitude) : static_cast<double>(magnitude);
}

Operand integer_to_float(Decoder& d, Operand value, Type to, Type from, Rounding rounding) {
  value = extend_narrow(d, value, from);
  if (to.is_half()) {
    return d.apply(
        lane_by_lane([](u64 a, bool is_signed) { return rounded_to_odd(a, is_signed); }),
        {extend_to_64_bits(d, value, from), d.constant(from.kind == Type::kSigned ? 1 : 0)});
  }
  from.bytes = value.bytes;
  const Operation change = d.for_type<float, double>(to, [&]<class Real>(Real) {
    return d.for_type<s32, u32, s64, u64>(from, []<class T>(T) {
      if constexpr (std::is_same_v<T, s32> && std::is_same_v<Real, float>)
        return conversion<Real, T>();
      else
        return lanewise([](T a) -> Real { return a; });
    });
  });
  value = d.apply(change, {value});
  d.last().rounding = rounding;
  return value;
}

Operand round_to_whole(Decoder& d, const Operand& value, Type type, int mode) {
  return d.apply(
      d.for_type<float, double>(type,
                                [&]<class T>(T) {
                                  const Operation modes[] = {
                                      lanewise([](T a) { return canonical(std::rint(a)); }),
                                      lanewise([](T a) { return canonical(std::trunc(a)); }),
                                      lanewise([](T a) { return canonical(std::floor(a)); }),
                                      lanewise([](T a) { return canonical(std::ceil(a)); })};
                                  return modes[mode];
                                }),
      {value});
}

// What is out of range is clamped. NaN gives 0, or only the top bit where 64 bits are involved.
template <class Real, class T>
T clamped_integer(Real a) {
  using Limits = std::numeric_limits<T>;
  constexpr T kForNan = sizeof(T) == 8 || sizeof(Real) == 8 ? T(u64{1} << (8 * sizeof(T) - 1)) : 0;
  const bool is_low = a <= static_cast<Real>(Limits::min());
  const bool is_high = a >= static_cast<Real>(Limits::max());
  const auto inside = static_cast<T>(is_low | is_high | std::isnan(a) ? 0 : a);
  return std::isnan(a) ? kForNan : is_low ? Limits::min() : is_high ? Limits::max() : inside;
}

Operand float_to_integer(Decoder& d, const Operand& value, Type to, Type from) {
  const Operation change = d.for_type<float, double>(from, [&]<class Real>(Real) {
    return for_any_integer(d, to, []<class T>(T) {
      const auto clamp = [](Real a) { return clamped_integer<Real, T>(a); };
      if constexpr (sizeof(T) == 4) {
        return lanewise(clamp);
      } else {
        return lane_by_lane(clamp);
      }
    });
  });
  return d.apply(change, {value});
}

Operand to_double(Decoder& d, const Operand& value) {
  return value.bytes == 8 ? value : d.apply(lanewise([](float a) -> double { return a; }), {value});
}

Operand to_half(Decoder& d, const Operand& value, Type to, Rounding rounding, bool rectify) {
  return d.apply(lane_by_lane([](double a, u32 kind, u32 mode, bool rectifies) {
                   return to_16_bits(rectifies && a <= 0 ? 0 : a, static_cast<Type::Kind>(kind),
                                     static_cast<Rounding>(mode));
                 }),
                 {to_double(d, value), d.constant(to.kind), d.constant(static_cast<u32>(rounding)),
                  d.constant(rectify ? 1 : 0)});
}

// A float or a double, ready for the last step.
Operand real_source(Decoder& d, Type& from, bool flush, int whole) {
  Operand value = d.source(1, from);
  if (flush && from == kTypeOf<float>) value = flush_denormal(d, value);
  if (from.kind == Type::kBfloat) value = d.apply(lanewise([](u32 a) { return a << 16; }), {value});
  if (from.kind == Type::kHalf) {
    value = d.apply(lane_by_lane([](u16 a) {
                      return canonical(static_cast<float>(from_16_bits(a, Type::kHalf)));
                    }),
                    {value});
  }
  if (from.is_half()) from = kTypeOf<float>;
  return whole >= 0 ? round_to_whole(d, value, from, whole) : value;
}

// To the nearest float with 10 bits of fraction, away from 0 in a tie.
void to_tensor_float(Decoder& d) {
  d.require(d.has("rna") && d.type() == kTypeOf<float>);
  d.compute(lanewise([](float a) {
    return a == a ? (std::bit_cast<u32>(a) + 0x1000) & 0xffff'e000 : 0x7fff'e000;
  }));
}

void decode_conversion(Decoder& d) {
  if (d.has("tf32")) return to_tensor_float(d);
  const Type to = d.type(0);
  Type from = d.type(1);
  if (to.is_integer() && from.is_integer()) {
    return d.finish_with(integer_to_integer(d, d.source(1, from), to, from), to);
  }
  if (to == kTypeOf<double> || from == kTypeOf<double>) d.cost = Cost::kSlow;
  const bool flush = d.has("ftz");
  const bool clamps = d.has("sat");
  const Rounding rounding = d.rounding();
  Operand value = from.is_integer()
                      ? integer_to_float(d, d.source(1, from), to, from, rounding)
                      : real_source(d, from, flush, d.choose({"rni", "rzi", "rmi", "rpi"}));
  if (to.is_integer()) return d.finish_with(float_to_integer(d, value, to, from), to);
  if (clamps) value = saturate(d, value, {Type::kFloat, value.bytes});
  if (to.is_half()) {
    const bool rectify = d.has("relu");
    value = to_half(d, value, to, rounding, rectify);
    if (from == kTypeOf<double> && to.kind == Type::kHalf) {
      // Only from a double does a NaN keep its sign and payload.
      value = d.apply(
          lane_by_lane([](u32 half, u64 bits) -> u32 {
            return half == 0x7fff ? (bits >> 48 & 0x8000) | 0x7e00 | (bits >> 42 & 0x3ff) : half;
          }),
          {value, d.source(1, from)});
    }
    if (to.bytes == 4) {
      const Operand low = to_half(d, d.source(2, kTypeOf<float>), to, rounding, rectify);
      value = d.apply(lanewise([](u32 a, u32 b) { return a << 16 | b; }), {value, low});
    }
  } else if (to.bytes == 8) {
    value = to_double(d, value);
  } else if (value.bytes == 8) {
    value = d.apply(lanewise([](double a) -> float { return a; }), {value});
    d.last().rounding = rounding;
    if (flush) value = flush_denormal(d, value);
  }
  d.finish_with(value, to);
}

}  // namespace

void add_conversion_instructions(InstructionTable& table) { table["cvt"] = decode_conversion; }

}  // namespace warplab::emulator
