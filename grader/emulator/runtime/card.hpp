// The limits that every card has. estimate/card.hpp has those that differ.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace warplab::emulator {

inline constexpr std::uint32_t kMaxBlockThreads = 1024;
inline constexpr std::array<std::uint32_t, 3> kMaxBlockShape{1024, 1024, 64};
inline constexpr std::array<std::uint32_t, 3> kMaxGridShape{2147483647, 65535, 65535};
inline constexpr std::size_t kDefaultSharedBytes = 48 * 1024;
inline constexpr std::size_t kPitchAlignment = 512;
inline constexpr std::size_t kTexturePitchAlignment = 32;
inline constexpr int kGreatestStreamPriority = -5;

}  // namespace warplab::emulator
