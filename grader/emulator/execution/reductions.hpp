// A global atomic whose result is unused cannot change what its block does next. So helpers only
// note it, and it is carried out afterwards in block order: float sums then round alike on any
// number of cores.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "emulator/program/program.hpp"

namespace warplab::emulator {

// An atomic's Instruction::helper gives the new value.
using AtomicUpdate = std::uint64_t (*)(std::uint64_t old, std::uint64_t b, std::uint64_t c);

// With more than this, a launch runs on one core.
inline constexpr std::uint64_t kMostDeferred = std::uint64_t{1} << 20;

struct Reduction {
  const Instruction* instruction;
  std::byte* target;
  std::uint64_t b;
  std::uint64_t c;

  void apply() const {
    std::uint64_t value = 0;
    std::memcpy(&value, target, instruction->access.width);
    value = instruction->helper_as<AtomicUpdate>()(value, b, c);
    std::memcpy(target, &value, instruction->access.width);
  }
};

}  // namespace warplab::emulator
