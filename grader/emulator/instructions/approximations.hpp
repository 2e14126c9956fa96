// The functions behind ex2, lg2, sin and cos, within the errors that PTX allows them. They are
// Taylor series with no branch, so that they vectorize, and give the same bits on every machine.
#pragma once

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "emulator/native/traced.hpp"

namespace warplab::emulator {

// The coefficients are in rising order.
template <class T, class... Rest>
T polynomial(T x, double first, Rest... rest) {
  const T coefficient = static_cast<PlainType<T>>(first);
  if constexpr (sizeof...(Rest) == 0) {
    return coefficient;
  } else {
    return fma(polynomial(x, rest...), x, coefficient);
  }
}

template <class Float>
Float power_of_two(Float a) {
  const Float x = choose(a < -160, -160.0F, choose(a > 130, 130.0F, a));
  const Float whole = rint(x);
  const Float y = (x - whole) * std::numbers::ln2_v<float>;
  const Float rest =
      polynomial(y, 1, 1, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040);
  // In two halves, since the whole power may be too large or small for a float.
  const auto exponent = convert<std::int32_t>(choose(is_number(a), whole, 0));
  const auto scale = [](auto by) { return bits_as<float>((by + 127) << 23); };
  return rest * scale(exponent >> 1) * scale(exponent - (exponent >> 1));
}

inline float logarithm_of(float a) {
  constexpr std::int32_t kRootOfHalf = 0x3f3504f3;
  const bool is_tiny = a < FLT_MIN;
  const std::uint32_t bits = std::bit_cast<std::uint32_t>(a * (is_tiny ? 0x1p24F : 1));
  const std::int32_t exponent = static_cast<std::int32_t>(bits - kRootOfHalf) >> 23;
  const double near_one = std::bit_cast<float>(bits - (exponent << 23));
  const double y = (near_one - 1) / (near_one + 1);
  const double series =
      y * polynomial<double>(y * y, 1, 1.0 / 3, 1.0 / 5, 1.0 / 7, 1.0 / 9, 1.0 / 11);
  const auto result =
      static_cast<float>(2 * std::numbers::log2e * series + (exponent - (is_tiny ? 24 : 0)));
  return a > 0 ? (a <= FLT_MAX ? result : a) : (a == 0 ? -INFINITY : NAN);
}

// The sine of `a` plus `Quarters` quarter turns.
template <int Quarters>
float sine_of(float a) {
  const double turns = a * (std::numbers::inv_pi / 2) + (Quarters != 0 ? Quarters / 4.0 : -0.0);
  const double part = turns - std::rint(turns);
  const double folded = std::copysign(std::min(std::abs(part), 0.5 - std::abs(part)), part);
  const double x = folded * (2 * std::numbers::pi);
  const double series = polynomial<double>(x * x, 1, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880,
                                           -1.0 / 39916800, 1.0 / 6227020800);
  const auto result = static_cast<float>(x * series);
  return Quarters == 0 && a == 0 ? a : result;
}

}  // namespace warplab::emulator
