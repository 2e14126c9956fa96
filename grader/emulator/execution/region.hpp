// A buffer or variable as kernels see it: its bounds and its bytes.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>

#include "emulator/memory/device_memory.hpp"
#include "emulator/program/program.hpp"

namespace warplab::emulator {

struct Core;
struct Frame;

struct Region {
  // Observers keep what they know of a region by its slot. Each allocation has one of its own.
  enum Slot : std::uint32_t { kUnobserved, kSharedMemory, kLocalMemory, kFirstAllocation };

  Address begin = 0;
  std::uint64_t size = 0;
  Address origin = 0;  // the address that data[0] stands for
  std::byte* data = nullptr;
  std::uint32_t slot = kUnobserved;
  StandIn* stand_in = nullptr;  // not null: it has the bytes, and `data` does not
  Space space = Space::kGlobal;
  bool read_only = false;

  Allocation* allocation = nullptr;  // global and constant
  const Placed* variable = nullptr;  // shared and local
  Frame* frame = nullptr;            // local: `data` is lane 0's
  std::uint32_t lane_stride = 0;

  // Observers that have agreed need not see its loads, until it is written or, if it is shared
  // memory, until the next barrier. To agree they may look at all of it, so they are asked seldom.
  static constexpr std::size_t kBytesWorthALoad = 4096;
  mutable bool is_quiet = false;
  mutable std::uint64_t loads_before_asking = 0;

  void end_quiet() const {
    is_quiet = false;
    loads_before_asking = size / kBytesWorthALoad;
  }
  bool holds(Address address, std::size_t bytes) const {
    return address - begin < size && bytes <= size - (address - begin);
  }
  std::byte* bytes_at(Address address, unsigned lane) const {
    return data + (address - origin) + std::size_t{lane} * lane_stride;
  }
};

// The allocations that one core has touched in this launch.
class GlobalRegions {
 public:
  explicit GlobalRegions(Core& core) : core_(core) {}

  const Region* find(Address address) {
    const Region* recent = recent_[slot_of(address) % recent_.size()];
    return recent != nullptr && recent->holds(address, 1) ? recent : look_up(address);
  }
  // For memory that a kernel frees.
  void forget(const Allocation& allocation);
  void forget_all();

 private:
  [[gnu::noinline]] const Region* look_up(Address address);

  Core& core_;
  std::array<const Region*, 61> recent_{};
  std::unordered_map<const Allocation*, Region> regions_;
  std::uint32_t next_slot_ = Region::kFirstAllocation;
};

// The shared or local variable, or the parameters, in whose window and slot `address` lies, even
// if outside its bounds. A local one is built in `scratch`.
[[gnu::noinline]] const Region* find_private_region(Warp& warp, Address address, Region& scratch);

}  // namespace warplab::emulator
