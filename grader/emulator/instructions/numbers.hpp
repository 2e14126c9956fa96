// Number formats and rules that several instructions share.
#pragma once

#include <cmath>

#include "emulator/instructions/decoder.hpp"

namespace warplab::emulator {

// A card's float arithmetic gives one NaN only. Double arithmetic keeps payloads, as the host does.
template <class T>
T canonical(T value) {
  if constexpr (sizeof(PlainType<T>) == 8)
    return value;
  else
    return choose(is_number(value), value, std::bit_cast<float>(0x7fffffffU));
}

// A NaN that double arithmetic makes from numbers is negative on a card, as on x86-64 only.
template <class T, class... Sources>
T canonical_result(T value, [[maybe_unused]] Sources... sources) {
#ifndef __x86_64__
  if constexpr (Plain<T>) {
    if (std::isnan(value) && !(std::isnan(sources) || ...)) value = std::copysign(value, T{-1});
  }
#endif
  return canonical(value);
}

template <class Float>
Float without_denormal(Float value) {
  const auto bits = bits_as<u32>(value);
  return bits_as<float>(choose((bits & 0x7f800000) == 0, bits & 0x80000000, bits));
}

// NaN becomes 0.
template <class T>
T clamp_to_unit(T value) {
  return choose(value > 0, choose(value < 1, value, 1), 0);
}

// -0 is less than +0. A NaN loses to a number.
template <bool Greater, class T>
T extreme(T a, T b) {
  const auto is_negative = bits_as<std::conditional_t<sizeof(PlainType<T>) == 8, s64, s32>>(a) < 0;
  const auto first = (!is_number(b)) | (Greater ? a > b : a < b) |
                     ((a == b) & (Greater ? !is_negative : is_negative));
  return canonical(choose(first, a, b));
}

inline float from_half(u16 bits) {
  const u32 magnitude = bits & 0x7fffU;
  const u32 rebiased = (magnitude << 13) + (magnitude >= 0x7c00 ? 0x7000'0000 : 0x3800'0000);
  const float value = magnitude < 0x400 ? static_cast<float>(static_cast<s32>(magnitude)) * 0x1p-24F
                                        : std::bit_cast<float>(rebiased);
  return std::bit_cast<float>(std::bit_cast<u32>(value) | (bits & 0x8000U) << 16);
}
inline float from_bfloat(u16 bits) { return std::bit_cast<float>(u32{bits} << 16); }

// `kind` is Type::kHalf or Type::kBfloat.
double from_16_bits(u16 bits, Type::Kind kind);
u16 to_16_bits(double value, Type::Kind kind, Rounding rounding = Rounding::kNearest);

Operation wrapping_sum(Type type);
Operation saturating_sum();  // of ints

// What a comparison such as .le accepts, as a set of these.
enum Outcome : u32 { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };
u32 accepted_outcomes(Decoder& decoder);
// Applies .and, .or or .xor with operand 3, if the statement has one.
Operand combine_predicate(Decoder& decoder, int combination, const Operand& predicate);

}  // namespace warplab::emulator
