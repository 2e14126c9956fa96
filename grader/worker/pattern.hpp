// Random inputs as a function of a seed and a position. A kernel fills gigabytes with them in
// milliseconds, and the harness computes the same values without reading them back.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#ifdef __CUDACC__
#define WARPLAB_ANYWHERE __host__ __device__
#else
#define WARPLAB_ANYWHERE
#endif

namespace warplab {

// In outputs, until they are written. It is NaN as a float and, twice over, as a double.
inline constexpr std::uint32_t kPoison = 0xfff5a5a5;

enum class Pattern : std::uint8_t {
  kUniform,  // floats and doubles in [-1, 1); integers of any value
  // ±0.5, ±1.5, ... ±7.5: never 0, and billions of them add up without rounding, in any order.
  // Integers count the halves: ±1, ±3, ... ±15.
  kHalves,
  kSkewed,  // seven of eight have one value, and the rest are as kUniform
  kPoisoned,
};

// What is to be in a buffer of numbers.
struct Filling {
  Pattern pattern{};
  bool is_real = false;
  std::uint8_t number_bytes = 0;
  std::uint64_t seed = 0;

  template <class Number>
  static Filling of(Pattern pattern, std::uint64_t seed = 0) {
    return {pattern, std::is_floating_point_v<Number>, sizeof(Number), seed};
  }

  // Calls `visit` with a zero of the numbers' type, or of its signed twin.
  template <class Visit>
  WARPLAB_ANYWHERE auto with_type(Visit visit) const {
    if (is_real) return number_bytes == 4 ? visit(0.0F) : visit(0.0);
    if (number_bytes <= 2) return number_bytes == 1 ? visit(std::int8_t{}) : visit(std::int16_t{});
    return number_bytes == 4 ? visit(std::int32_t{}) : visit(std::int64_t{});
  }
};

WARPLAB_ANYWHERE inline std::uint64_t scramble(std::uint64_t seed, std::uint64_t position) {
  // The SplitMix64 generator's output function.
  std::uint64_t bits = seed + position * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

// One draw serves as many positions as it has bits for.
template <unsigned Bits>
WARPLAB_ANYWHERE std::uint64_t random_bits(std::uint64_t seed, std::uint64_t position) {
  constexpr unsigned kInADraw = 64 / Bits;
  return scramble(seed, position / kInADraw) >> position % kInADraw * Bits & ~0ULL >> (64 - Bits);
}

template <class Number>
WARPLAB_ANYWHERE Number uniform_value(std::uint64_t seed, std::uint64_t position) {
  if constexpr (std::is_same_v<Number, float>) {
    return static_cast<float>(static_cast<int>(scramble(seed, position) >> 40)) * 0x1p-23F - 1;
  } else if constexpr (std::is_same_v<Number, double>) {
    return static_cast<double>(scramble(seed, position) >> 11) * 0x1p-52 - 1;
  } else {
    return static_cast<Number>(random_bits<8 * sizeof(Number)>(seed, position));
  }
}

template <class Number>
WARPLAB_ANYWHERE Number pattern_value(Pattern pattern, std::uint64_t seed, std::uint64_t position) {
  if (pattern == Pattern::kUniform) return uniform_value<Number>(seed, position);
  if (pattern == Pattern::kHalves) {
    const int halves = 2 * static_cast<int>(random_bits<4>(seed, position)) - 15;
    return static_cast<Number>(halves) / (std::is_floating_point_v<Number> ? 2 : 1);
  }
  if (pattern == Pattern::kSkewed)
    return uniform_value<Number>(seed, random_bits<4>(~seed, position) < 2 ? position : 0);
  const std::uint64_t bits = 0x100000001ULL * kPoison >> position * sizeof(Number) % 4 * 8;
  Number value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

// Sets the numbers from position `first` on, as far as `bytes` go. They must be aligned.
WARPLAB_ANYWHERE inline void fill_numbers(void* start, std::uint64_t bytes, Filling filling,
                                          std::uint64_t first = 0) {
  filling.with_type([&](auto zero) {
    for (std::uint64_t i = first; i < bytes / sizeof zero; ++i)
      static_cast<decltype(zero)*>(start)[i] =
          pattern_value<decltype(zero)>(filling.pattern, filling.seed, i);
  });
}

}  // namespace warplab
