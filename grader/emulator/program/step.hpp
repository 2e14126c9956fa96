// The form in which a segment runs when no observer watches its warp. Each step's handler ends by
// jumping to the next one's, and finds its operands with little work.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "emulator/program/lanes.hpp"

namespace warplab::emulator {

struct Instruction;
struct Step;
struct Warp;

// Returns null at the segment's end, or else the instruction from which the warp is watched.
using StepHandler = const Instruction* (*)(const Step* step, std::byte* registers, Warp& warp);

struct Step {
  // Taken from an offset among the registers, to tell it from an address by its sign.
  static constexpr std::intptr_t kBias = 1 << 30;

  StepHandler run = nullptr;
  std::int32_t out = 0;  // an offset among the registers
  std::uint32_t mode = 0;
  std::array<std::intptr_t, 4> in{};
  const Instruction* instruction = nullptr;
  bool is_last_load = false;  // before anything but arithmetic

  template <class T>
  const T* source(std::size_t index, std::byte* registers) const {
    const std::intptr_t place = in[index];
    const std::intptr_t as_offset = reinterpret_cast<std::intptr_t>(registers) + place + kBias;
    return reinterpret_cast<const T*>(place < 0 ? as_offset : place);
  }
};

inline const Instruction* end_of_steps(const Step*, std::byte*, Warp&) { return nullptr; }

// `step_of<f>()` is a handler that calls f(step, registers, warp), compiled as `vectorized` would.
// If f returns a handler, that one runs the step instead.
#define WARPLAB_RUN_STEP                                                  \
  if constexpr (std::is_void_v<decltype(Body(*step, registers, warp))>) { \
    Body(*step, registers, warp);                                         \
  } else if (const StepHandler instead = Body(*step, registers, warp)) {  \
    [[gnu::musttail]] return instead(step, registers, warp);              \
  }                                                                       \
  [[gnu::musttail]] return step[1].run(step + 1, registers, warp);

template <auto Body>
[[gnu::flatten]] const Instruction* plain_step(const Step* step, std::byte* registers, Warp& warp) {
  WARPLAB_RUN_STEP
}

#if defined(__x86_64__)
template <auto Body>
[[gnu::flatten, gnu::target(WARPLAB_WIDE_TARGET)]] const Instruction* wide_step(
    const Step* step, std::byte* registers, Warp& warp) {
  WARPLAB_RUN_STEP
}
#endif
#undef WARPLAB_RUN_STEP

template <auto Body>
StepHandler step_of() {
#if defined(__x86_64__)
  if (has_wide_vectors()) return wide_step<Body>;
#endif
  return plain_step<Body>;
}

}  // namespace warplab::emulator
