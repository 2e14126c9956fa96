#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "emulator/memory/address_space.hpp"
#include "emulator/memory/shadow.hpp"
#include "emulator/memory/stand_in.hpp"
#include "emulator/memory/zeroed_bytes.hpp"

namespace warplab::emulator {

// The runtime's own token for a place in host code. 0 is unknown.
using HostSite = std::uint64_t;

enum class MemoryKind : std::uint8_t {
  kDevice,
  kManaged,
  kPinned,
  kRegistered,
  kDeviceHeap,  // malloc in a kernel
  kVariable,    // __device__
  kManagedVariable,
  kConstant,
};

// The host's writes to such memory are not seen, so all of it counts as set.
constexpr bool host_can_access(MemoryKind kind) {
  return kind == MemoryKind::kManaged || kind == MemoryKind::kPinned ||
         kind == MemoryKind::kRegistered || kind == MemoryKind::kManagedVariable;
}

constexpr bool stays_on_host(MemoryKind kind) {
  return kind == MemoryKind::kPinned || kind == MemoryKind::kRegistered;
}

constexpr bool is_variable(MemoryKind kind) { return kind >= MemoryKind::kVariable; }

struct ElementType {
  std::string name = "byte";
  std::size_t size = 1;
};

struct Allocation {
  Address base = 0;
  std::size_t size = 0;
  MemoryKind kind = MemoryKind::kDevice;
  bool live = true;
  bool freed_by_reset = false;
  bool is_fetched = false;         // registered memory, in this launch
  bool is_in_long_launch = false;  // one that is worth reusing
  bool has_moved_to_card = false;  // managed memory, for estimates
  HostSite allocated_at = 0;
  HostSite freed_at = 0;

  // The part that is in bounds: all of it, unless it was narrowed to a named buffer.
  Address begin = 0;
  Address end = 0;
  std::string name;
  ElementType element{"", 0};  // size 0 when unknown

  std::byte* data = nullptr;  // where the byte at `base` really is; null once freed
  ByteMask* set = nullptr;    // null when every byte counts as set
  std::map<std::size_t, std::uint8_t> unset_bits;  // of the unset bytes that have some bits set
  ZeroedBytes data_storage;
  ZeroedBytes set_storage;
  std::unique_ptr<StandIn> stand_in;  // takes the place of the bytes from `begin` to `end`

  bool in_bounds(Address address, std::size_t bytes) const {
    return live && address >= begin && address <= end && bytes <= end - address;
  }
};

}  // namespace warplab::emulator
