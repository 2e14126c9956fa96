#pragma once

#include <cstdint>

#include "emulator/memory/address_space.hpp"
#include "emulator/program/program.hpp"

namespace warplab::emulator {

// Marks a value that comes from memory nothing had written, and says where it was loaded.
struct Taint {
  enum Level : std::uint8_t {
    kPadding,  // a narrow integer, as the compiler uses to copy the gaps in a struct
    kCopied,
    kUsed,  // a result computed from it
  };
  const Instruction* load = nullptr;
  Address address = 0;
  std::uint32_t line = 0;
  std::uint16_t thread = 0;
  Level level = kPadding;
};

struct RegisterTaint {
  LaneMask lanes = 0;
  Lanes<Taint> of;

  void set(unsigned lane, const Taint* taint) {
    lanes = taint != nullptr ? lanes | kLaneBit[lane] : lanes & ~kLaneBit[lane];
    if (taint != nullptr) of[lane] = *taint;
  }
  const Taint* get(unsigned lane) const { return has_lane(lanes, lane) ? &of[lane] : nullptr; }
};

}  // namespace warplab::emulator
