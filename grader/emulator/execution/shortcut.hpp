// A quick way for a load that is like its last one, from a region that is quiet: one whose loads
// the observers need not see one by one. They hear how many there were when the shortcut ends.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "emulator/execution/region.hpp"
#include "emulator/execution/shape.hpp"
#include "emulator/native/graph.hpp"

namespace warplab::emulator {

struct Request;

// Where the lanes of such a load lie. `first` is the address register's value in the first lane.
struct Route {
  bool is_like(const Route& other) const;
  void tell_loads(Core& core, std::uint64_t first, std::uint64_t times) const;

  Shape shape;
  LaneMask lanes = 0;  // none while it is closed
  const Region* region = nullptr;
  std::uint64_t lowest = 0;     // of the values of `first` that keep all lanes in the region
  std::uint64_t choices = 0;    // how many there are
  std::uintptr_t to_bytes = 0;  // added to `first`
  Address to_address = 0;       // likewise
  const Instruction* instruction = nullptr;
};

struct Shortcut : Route {
  // Loads cost the same if their addresses agree modulo this.
  static constexpr std::size_t kPeriod = native::Tallies::kPeriod;
  static constexpr unsigned kGroup = 8;
  // How the lanes of each group lie.
  enum Form : std::uint8_t { kTogether, kInARow, kScattered };

  static std::size_t phase_of(std::uint64_t first, unsigned width) {
    return first % kPeriod / width;
  }

  // After a load that the observers have seen. All lanes of its shape must lie in the region.
  void open(Core& core, const Request& request, std::uint64_t first);
  void close(Core& core);

  std::uint8_t first_lane = 0;
  Form form = kScattered;
  // By phase: 0 until the observers have seen such a load, and then 1 more than they have not seen.
  std::array<std::uint64_t, kPeriod> loads{};

  std::uint64_t shape_version = 0;
  std::vector<std::uint64_t> seen;  // a `first` of each phase
};

}  // namespace warplab::emulator
