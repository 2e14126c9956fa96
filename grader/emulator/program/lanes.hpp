// Values for all 32 lanes of a warp, in loops that the compiler turns into vector code.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#if defined(__x86_64__)
#include <emmintrin.h>
#endif

namespace warplab::emulator {

inline constexpr unsigned kLanes = 32;

using LaneMask = std::uint32_t;
inline constexpr LaneMask kAllLanes = ~LaneMask{0};

template <class T>
using Lanes = std::array<T, kLanes>;

// A register of up to 32 bits takes one row, a 64-bit register two.
struct alignas(64) Row {
  Lanes<std::uint32_t> lanes;
};

// A table, since not every vector unit can shift each element by its own amount.
inline constexpr Lanes<LaneMask> kLaneBit = [] {
  Lanes<LaneMask> bits{};
  for (unsigned lane = 0; lane < kLanes; ++lane) bits[lane] = LaneMask{1} << lane;
  return bits;
}();

constexpr unsigned first_lane(LaneMask lanes) { return std::countr_zero(lanes); }
constexpr bool has_lane(LaneMask lanes, unsigned lane) { return (lanes >> lane & 1) != 0; }
constexpr LaneMask lowest_lanes(unsigned count) {
  return static_cast<LaneMask>((std::uint64_t{1} << count) - 1);
}

template <class Test>
LaneMask lanes_where(Test test) {
  LaneMask lanes = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) lanes |= kLaneBit[lane] & -LaneMask{test(lane)};
  return lanes;
}

inline LaneMask true_lanes(const std::uint32_t* values) {
#if defined(__x86_64__)
  // Every branch waits for this, and the compiler's own way is a longer chain of steps.
  const auto* quads = reinterpret_cast<const __m128i*>(values);
  const auto zeros_from = [&](unsigned i) -> LaneMask {
    const __m128i bytes = _mm_packs_epi16(_mm_packs_epi32(quads[i], quads[i + 1]),
                                          _mm_packs_epi32(quads[i + 2], quads[i + 3]));
    return _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_setzero_si128()));
  };
  return ~(zeros_from(0) | zeros_from(4) << kLanes / 2);
#else
  return lanes_where([&](unsigned lane) { return values[lane] != 0; });
#endif
}

template <class Visit>
void for_each_lane(LaneMask lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(first_lane(lanes));
}

template <class T>
void copy_lanes(T* __restrict to, const T* __restrict from, LaneMask lanes) {
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const T chosen = -T{(lanes & kLaneBit[lane]) != 0};
    to[lane] = (from[lane] & chosen) | (to[lane] & ~chosen);
  }
}

// `vectorized<f>()` is f, compiled for AVX2 where the processor has it. All that f calls is
// compiled into it, so its rare paths should be marked noinline.
template <auto Function, class... Arguments>
[[gnu::flatten]] void run_plain(Arguments... arguments) {
  Function(arguments...);
}

#if defined(__x86_64__)
#define WARPLAB_WIDE_TARGET "avx2,fma,bmi,bmi2,popcnt"
template <auto Function, class... Arguments>
[[gnu::flatten, gnu::target(WARPLAB_WIDE_TARGET)]] void run_wide(Arguments... arguments) {
  Function(arguments...);
}
bool has_wide_vectors();
#else
constexpr bool has_wide_vectors() { return false; }
#endif

template <auto Function, class... Arguments>
auto pick_variant(void (*)(Arguments...)) -> void (*)(Arguments...) {
#if defined(__x86_64__)
  if (has_wide_vectors()) return run_wide<Function, Arguments...>;
#endif
  return run_plain<Function, Arguments...>;
}

template <auto Function>
auto vectorized() {
  return pick_variant<Function>(Function);
}

}  // namespace warplab::emulator
