// A global atomic whose result is unused cannot change what its block does next. So helpers only
// note it, and it is carried out afterwards in block order: float sums then round alike on any
// number of cores.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "emulator/execution/access.hpp"

namespace warplab::emulator {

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
