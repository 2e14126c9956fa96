// Half and bfloat16, single or in pairs. They are computed in double and rounded once.
#include <algorithm>

#include "emulator/execution/block.hpp"
#include "emulator/instructions/numbers.hpp"

namespace warplab::emulator {
namespace {

struct Format {
  int fraction_bits;
  int bias;

  u16 infinity() const { return (2 * bias + 1) << fraction_bits; }
};

constexpr u16 kSign16 = 0x8000;
constexpr u16 kNan16 = 0x7fff;

Format format_of(Type::Kind kind) { return kind == Type::kHalf ? Format{10, 15} : Format{7, 127}; }

using HalfFunction = double (*)(double, double, double);
enum HalfMode : u32 { kIsBfloat = 1, kFlushes = 2, kSaturates = 4, kRectifies = 8 };

void run_half(Warp& warp, const Instruction& instruction) {
  const u32 mode = instruction.mode;
  warp.block->work += 2 * instruction.immediate * std::popcount(warp.active);
  const Type::Kind kind = (mode & kIsBfloat) != 0 ? Type::kBfloat : Type::kHalf;
  const auto flushed = [&](u16 bits) -> u16 {
    return (mode & kFlushes) != 0 && (bits & format_of(kind).infinity()) == 0 ? bits & kSign16
                                                                              : bits;
  };
  for_each_lane(warp.active, [&](unsigned lane) {
    u32 result = 0;
    for (unsigned shift = 0; shift < 8 * instruction.immediate; shift += 16) {
      std::array<double, 3> in{};
      for (unsigned i = 0; i < in.size() && instruction.in[i]; ++i) {
        in[i] = from_16_bits(flushed(warp.value(instruction.in[i], lane) >> shift), kind);
      }
      double value = instruction.helper_as<HalfFunction>()(in[0], in[1], in[2]);
      if ((mode & kSaturates) != 0) value = clamp_to_unit(value);
      if ((mode & kRectifies) != 0 && value <= 0) value = 0;
      // As for floats, smallness is judged at full precision, which twice the value still has.
      if ((mode & kFlushes) != 0 &&
          (to_16_bits(2 * value, kind) & ~kSign16) < 2 << format_of(kind).fraction_bits) {
        value = std::copysign(0.0, value);
      }
      result |= u32{to_16_bits(value, kind)} << shift;
    }
    warp.set_value(instruction.out[0], lane, result);
  });
}

void compute_half(Decoder& d, unsigned sources, HalfFunction function) {
  const Type type = d.type();
  d.cost = d.choose({"rn", "approx"}) == 1 ? Cost::kSlow : Cost::kFloat;
  Instruction& instruction = d.compute({run_half, type, {type, type, type}, sources});
  instruction.set_helper(function);
  instruction.immediate = type.bytes;
  instruction.mode = (type.kind == Type::kBfloat ? kIsBfloat : 0U) |
                     (d.has("ftz") ? kFlushes : 0U) | (d.has("sat") ? kSaturates : 0U) |
                     (d.has("relu") ? kRectifies : 0U);
}

// An inexact sum gets an odd last bit, so that rounding it again gives the exact sum's rounding.
double sum_rounded_to_odd(double a, double b) {
  const double sum = a + b;
  const double from_b = sum - a;
  const double error = (a - (sum - from_b)) + (b - from_b);
  if (!std::isfinite(sum) || error == 0 || (std::bit_cast<u64>(sum) & 1) != 0) return sum;
  return std::nextafter(sum, error * HUGE_VAL);
}

template <bool Greater>
void half_extreme(Decoder& d) {
  const HalfFunction keeping_nan = [](double a, double b, double) {
    return a != a || b != b ? a + b : extreme<Greater>(a, b);
  };
  compute_half(
      d, 2, d.has("NaN") ? keeping_nan : [](double a, double b, double) {
        return extreme<Greater>(a, b);
      });
}

}  // namespace

double from_16_bits(u16 bits, Type::Kind kind) {
  if (kind == Type::kBfloat) return from_bfloat(bits);
  const float value = from_half(bits);
  return std::isnan(value) ? std::copysign(NAN, value) : value;
}

u16 to_16_bits(double value, Type::Kind kind, Rounding rounding) {
  if (value != value) return kNan16;
  const Format format = format_of(kind);
  const bool negative = std::signbit(value);
  const u16 sign = negative ? kSign16 : 0;
  if (value == 0 || std::isinf(value)) return sign | (value == 0 ? 0 : format.infinity());

  const u64 bits = std::bit_cast<u64>(std::abs(value));
  const int exponent = static_cast<int>(bits >> 52) - 1023 + format.bias;
  const u64 significand = (bits & ((u64{1} << 52) - 1)) | u64{1} << 52;
  const int dropped = std::min(52 - format.fraction_bits + std::max(0, 1 - exponent), 60);
  const u64 rest = significand & ((u64{1} << dropped) - 1);
  const u64 half = u64{1} << (dropped - 1);
  u64 magnitude = (significand >> dropped) +
                  (static_cast<u64>(std::max(0, exponent - 1)) << format.fraction_bits);
  const bool nearest = rounding == Rounding::kNearest;
  const bool outward = rounding == (negative ? Rounding::kDown : Rounding::kUp);
  if (nearest ? rest + (magnitude & 1) > half : outward && rest != 0) ++magnitude;
  return sign | std::min<u64>(magnitude, format.infinity() - (nearest || outward ? 0 : 1));
}

void add_half_instructions(InstructionTable& table) {
  table["add"] = [](Decoder& d) {
    compute_half(d, 2, [](double a, double b, double) { return a + b; });
  };
  table["sub"] = [](Decoder& d) {
    compute_half(d, 2, [](double a, double b, double) { return a - b; });
  };
  table["mul"] = [](Decoder& d) {
    compute_half(d, 2, [](double a, double b, double) { return a * b; });
  };
  table["fma"] = [](Decoder& d) {
    compute_half(d, 3, [](double a, double b, double c) { return sum_rounded_to_odd(a * b, c); });
  };
  table["neg"] = [](Decoder& d) {
    compute_half(d, 1, [](double a, double, double) { return -a; });
  };
  table["abs"] = [](Decoder& d) {
    compute_half(d, 1, [](double a, double, double) { return std::abs(a); });
  };
  table["ex2"] = [](Decoder& d) {
    compute_half(d, 1, [](double a, double, double) { return std::exp2(a); });
  };
  table["tanh"] = [](Decoder& d) {
    compute_half(d, 1, [](double a, double, double) { return std::tanh(a); });
  };
  table["min"] = half_extreme<false>;
  table["max"] = half_extreme<true>;
}

}  // namespace warplab::emulator
