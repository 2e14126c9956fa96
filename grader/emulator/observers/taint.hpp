// Marks the bits of a value that nothing has set, and says where they came from.
#pragma once

#include <cstdint>

#include "emulator/execution/warp.hpp"

namespace warplab::emulator {

struct Taint {
  enum Source : std::uint8_t { kMemory, kVariable, kAbsentLane };
  // What has become of it, which decides whether storing it is a mistake.
  enum Level : std::uint8_t {
    kCopied,  // as the padding of a struct is
    kBlank,   // a whole number that was never there, so no padding
    kCut,     // masked or shifted, as a bit field's neighbours are
    kUsed,    // a result computed from it
  };

  std::uint64_t bits = 0;
  const Instruction* load = nullptr;
  Address address = 0;     // of the load; the lane, for kAbsentLane
  std::uint32_t line = 0;  // for kVariable, of its first use
  std::uint16_t thread = 0;
  Source source = kMemory;
  Level level : 7 = kCopied;
  bool was_all_unset : 1 = true;
};

constexpr std::uint64_t bits_of(unsigned bytes) { return ~std::uint64_t{} >> (64 - 8 * bytes); }

struct SourceTaint {
  LaneMask lanes = 0;
  const Lanes<Taint>* of = nullptr;

  Taint in(unsigned lane) const { return has_lane(lanes, lane) ? (*of)[lane] : Taint{}; }
};
using SourceTaints = std::array<SourceTaint, 5>;  // of Instruction::in

// Before an instruction that only computes: the taints of its result in `lanes`. Which bits stay
// unset is found by running the instruction itself on several values of the unset ones.
Lanes<Taint> taints_after(Warp& warp, const Instruction& instruction, const SourceTaints& sources,
                          LaneMask lanes);

}  // namespace warplab::emulator
