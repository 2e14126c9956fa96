// Makes a handler for all 32 lanes out of a lambda for one. The lambda's parameter and result types
// are those of the operands; bool is a predicate.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "emulator/execution/steps.hpp"
#include "emulator/native/traced.hpp"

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

// As in Instruction.
struct Handlers {
  Handlers(Handler execute = nullptr) : execute(execute) {}
  Handlers(StepHandler step, bool is_wide)
      : execute(run_as_step), step(step), step_is_wide(is_wide) {}

  Handler execute;
  StepHandler step = nullptr;
  bool step_is_wide = false;
  TraceHandler trace = nullptr;
};

struct Operation {
  Handlers handler;
  Type result;
  std::array<Type, 4> sources{};
  unsigned source_count = 0;
};

// Sets the active lanes of the instruction's result to `value(lane)`.
template <class T, class Value>
void write_lanes(Warp& warp, const Instruction& instruction, Value value) {
  const bool whole = (warp.active | instruction.spare_lanes) == kAllLanes;
  T* results = whole ? warp.at<T>(instruction.out[0]) : reinterpret_cast<T*>(warp.scratch.data());
#pragma GCC ivdep
  for (unsigned lane = 0; lane < kLanes; ++lane) results[lane] = value(lane);
  if (!whole) commit(warp, instruction.out[0], results);
}

template <class Function, class Signature = decltype(&Function::operator())>
struct Lanewise;

template <class Function, class Result, class... Sources>
struct Lanewise<Function, Result (Function::*)(Sources...) const> {
  using Indices = std::index_sequence_for<Sources...>;

  static Held<Result> in_lane(Held<Sources>... sources) {
    return Function{}(static_cast<Sources>(sources)...);
  }

  template <bool ActiveOnly, std::size_t... Index>
  static void run_with(const Step& step, std::byte* registers, LaneMask active,
                       std::index_sequence<Index...>) {
    auto* results = reinterpret_cast<Held<Result>*>(registers + step.out);
    [&](const Held<Sources>*... sources) {
      if constexpr (ActiveOnly) {
        for_each_lane(active, [&](unsigned lane) { results[lane] = in_lane(sources[lane]...); });
      } else {
#pragma GCC ivdep
        for (unsigned lane = 0; lane < kLanes; ++lane) results[lane] = in_lane(sources[lane]...);
      }
    }(step.source<Held<Sources>>(Index, registers)...);
  }

  template <bool ActiveOnly>
  static void run(const Step& step, std::byte* registers, Warp& warp) {
    run_with<ActiveOnly>(step, registers, warp.active, Indices{});
  }

  static Operation with(Handlers handler) {
    return {handler, kTypeOf<Result>, {kTypeOf<Sources>...}, sizeof...(Sources)};
  }
};

// For what vector units do well. Inactive lanes are computed too, from arbitrary values.
template <class Function>
Operation lanewise(Function) {
  return Lanewise<Function>::with({step_of<Lanewise<Function>::template run<false>>(), true});
}

template <class Function, class Result, class... Sources>
Operation traceable_as(Function, Result (*)(Sources...)) {
  Operation operation =
      lanewise([](Sources... sources) { return convert<Result>(Function{}(sources...)); });
  if constexpr (sizeof(Result) >= 4 && ((sizeof(Sources) >= 4) && ...)) {
    operation.handler.trace = [](const std::array<native::Group, 4>& in) {
      return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
        return convert<Result>(Function{}(Traced<Sources>(in[Index])...)).lanes;
      }(std::index_sequence_for<Sources...>{});
    };
  }
  return operation;
}

// Like `lanewise`, for what is common enough to be worth machine code. The function takes plain
// numbers and traced ones, and the signature gives their types.
template <class Signature>
Operation traceable(auto function) {
  return traceable_as(function, static_cast<Signature*>(nullptr));
}

template <class To, class From>
Operation conversion() {
  return traceable<To(From)>([](auto a) { return a; });
}

// For what is slow or rare.
template <class Function>
Operation lane_by_lane(Function) {
  return Lanewise<Function>::with({plain_step<Lanewise<Function>::template run<true>>, false});
}

}  // namespace warplab::emulator
