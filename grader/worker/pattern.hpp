// Random inputs as a function of a seed and a position. A kernel fills gigabytes with them in
// milliseconds, and the harness computes the same values without reading them back.
#pragma once

#include <cstdint>
#include <cstring>

#ifdef __CUDACC__
#define WARPLAB_ANYWHERE __host__ __device__
#else
#define WARPLAB_ANYWHERE
#endif

namespace warplab {

// In outputs, until they are written. It is NaN as a float and, twice over, as a double.
inline constexpr std::uint32_t kPoison = 0xfff5a5a5;

enum class Pattern : std::uint32_t {
  kUniform,  // in [-1, 1), with 24 random bits
  // ±0.5, ±1.5, ... ±7.5: never 0, and billions of them add up without rounding, in any order.
  kHalves,
  kPoisoned,
};

WARPLAB_ANYWHERE inline std::uint64_t scramble(std::uint64_t seed, std::uint64_t position) {
  // The SplitMix64 generator's output function.
  std::uint64_t bits = seed + position * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

WARPLAB_ANYWHERE inline float pattern_value(Pattern pattern, std::uint64_t seed,
                                            std::uint64_t position) {
  if (pattern == Pattern::kPoisoned) {
    const std::uint32_t bits = kPoison;
    float value = 0;
    std::memcpy(&value, &bits, sizeof value);
    return value;
  }
  if (pattern == Pattern::kUniform) {
    return static_cast<float>(static_cast<int>(scramble(seed, position) >> 40)) * 0x1p-23F - 1;
  }
  const int nibble = static_cast<int>(scramble(seed, position / 16) >> position % 16 * 4 & 15);
  return static_cast<float>(nibble) - 7.5F;
}

}  // namespace warplab
