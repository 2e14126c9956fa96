// The bytes that a kernel or a copy has touched.
#pragma once

#include <cstdint>
#include <vector>

#include "emulator/memory/address_space.hpp"
#include "trace/trace.hpp"

namespace warplab::emulator {

struct Use {
  enum Kind : std::uint8_t {
    kRead,
    kWrite,
    kRewrite,  // stores what was there already
    kAtomic,
    kSignal,  // a volatile store or a system-wide atomic, which the host may watch for
    kPoll,    // a volatile or atomic load
  };
  // Past this, the rest are forgotten. That can only hide a finding.
  static constexpr std::size_t kMostRanges = 1 << 16;

  Kind kind = kRead;
  SourceLine line;             // in a kernel; none for a copy
  std::vector<Window> ranges;  // of one allocation: sorted, apart and not empty

  bool changes_memory() const { return kind == kWrite || kind == kAtomic || kind == kSignal; }
  bool is_strong() const { return kind >= kAtomic; }
};

}  // namespace warplab::emulator
