// Where each kind of memory lies among generic addresses. Linux maps nothing in these ranges, so
// host code that follows a device pointer faults, and no address space has to be reserved. Managed
// and pinned memory lies among the device's, and is mapped there in both processes.
#pragma once

#include <cstdint>

namespace warplab::emulator {

using Address = std::uint64_t;

constexpr std::uint64_t round_up(std::uint64_t size, std::uint64_t unit) {
  return (size + unit - 1) / unit * unit;
}

struct Window {
  Address base;
  Address size;

  constexpr Address end() const { return base + size; }
  constexpr bool holds(Address address) const { return address - base < size; }
};

inline constexpr Window kGivenWindow{0x3000'0000'0000,
                                     Address{1} << 43};  // the grader's host buffers
inline constexpr Window kSharedWindow{0x3c00'0000'0000, Address{1} << 36};
inline constexpr Window kLocalWindow{0x3d00'0000'0000, Address{1} << 40};
inline constexpr Window kParameterWindow{0x3e00'0000'0000, Address{1} << 32};
inline constexpr Window kFunctionWindow{0x3f00'0000'0000, Address{1} << 32};
inline constexpr Window kDeviceWindow{0x4000'0000'0000, Address{1} << 44};

// Linux keeps a process's memory below 2^47 on x86-64, and below 2^48 on AArch64.
#ifdef __aarch64__
inline constexpr Window kUserSpace{0, Address{1} << 48};
#else
inline constexpr Window kUserSpace{0, Address{1} << 47};
#endif

// Each shared or local variable starts in the middle of a slot of its own, so an index that
// strays from one variable never lands in the next.
inline constexpr int kSlotBits = 22;
constexpr Address slot_start(Address slot) { return (2 * slot + 1) << (kSlotBits - 1); }
constexpr Address slot_of(Address address) { return address >> kSlotBits; }

}  // namespace warplab::emulator
