// Makes a handler for all 32 lanes out of a lambda for one. The lambda's parameter and result types
// are those of the operands; bool is a predicate.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "emulator/execution/warp.hpp"

namespace warplab::emulator {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;

template <class T>
inline constexpr Type kTypeOf{std::is_same_v<T, bool>       ? Type::kPredicate
                              : std::is_floating_point_v<T> ? Type::kFloat
                              : std::is_signed_v<T>         ? Type::kSigned
                                                            : Type::kUnsigned,
                              sizeof(T)};

// How a register holds a T.
template <class T>
using Held = std::conditional_t<(sizeof(T) < 4), u32, T>;

struct Operation {
  Handler handler = nullptr;
  Type result;
  std::array<Type, 4> sources{};
  unsigned source_count = 0;
};

// Copies the active lanes of `values` into a register.
[[gnu::noinline]] void commit(const Warp& warp, const Operand& result, const void* values);

// Sets the active lanes of the instruction's result to `value(lane)`.
template <class T, class Value>
void write_lanes(Warp& warp, const Instruction& instruction, Value value) {
  const bool whole = (warp.active | instruction.spare_lanes) == kAllLanes;
  T* results = whole ? warp.at<T>(instruction.out[0]) : reinterpret_cast<T*>(warp.scratch.data());
#pragma GCC ivdep
#pragma GCC unroll 4
  for (unsigned lane = 0; lane < kLanes; ++lane) results[lane] = value(lane);
  if (!whole) commit(warp, instruction.out[0], results);
}

template <class Function, class Signature = decltype(&Function::operator())>
struct Lanewise;

template <class Function, class Result, class... Sources>
struct Lanewise<Function, Result (Function::*)(Sources...) const> {
  using Indices = std::index_sequence_for<Sources...>;

  template <std::size_t... Index>
  static Held<Result> in_lane(const void* const* sources, unsigned lane,
                              std::index_sequence<Index...>) {
    return Function{}(
        static_cast<Sources>(static_cast<const Held<Sources>*>(sources[Index])[lane])...);
  }

  template <bool ActiveOnly>
  static void run(Warp& warp, const Instruction& instruction) {
    const void* sources[sizeof...(Sources)];
#pragma GCC unroll 4
    for (std::size_t i = 0; i < sizeof...(Sources); ++i)
      sources[i] = warp.at<void>(instruction.in[i]);
    const auto value = [&](unsigned lane) { return in_lane(sources, lane, Indices{}); };
    if constexpr (ActiveOnly) {
      auto* results = warp.at<Held<Result>>(instruction.out[0]);
      for_each_lane(warp.active, [&](unsigned lane) { results[lane] = value(lane); });
    } else {
      write_lanes<Held<Result>>(warp, instruction, value);
    }
  }

  static Operation with(Handler handler) {
    return {handler, kTypeOf<Result>, {kTypeOf<Sources>...}, sizeof...(Sources)};
  }
};

// For what vector units do well. Inactive lanes are computed too, from arbitrary values.
template <class Function>
Operation lanewise(Function) {
  return Lanewise<Function>::with(vectorized<Lanewise<Function>::template run<false>>());
}

// For what is slow or rare.
template <class Function>
Operation lane_by_lane(Function) {
  return Lanewise<Function>::with(Lanewise<Function>::template run<true>);
}

}  // namespace warplab::emulator
