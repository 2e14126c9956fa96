// What a texture or surface object says about its memory. Texels lie row after row, and layers and
// a cube's faces one after another.
#pragma once

#include <array>
#include <cstdint>

#include "emulator/memory/address_space.hpp"
#include "emulator/ptx/syntax.hpp"

namespace warplab::emulator {

struct Texture {
  enum Edge : std::uint8_t { kWrap, kClamp, kMirror, kBorder };  // as cudaTextureAddressMode

  Address base = 0;
  std::array<std::uint32_t, 3> size{1, 1, 1};  // the last also counts layers and faces
  std::uint64_t row_bytes = 0;
  Type channel;
  std::uint8_t channels = 1;
  bool reads_fractions = false;  // integers are read as floats of up to 1
  bool has_normalized_coordinates = false;
  bool is_filtered = false;
  std::array<Edge, 3> edges{kClamp, kClamp, kClamp};

  unsigned texel_bytes() const { return channel.bytes * channels; }
  Address row_at(std::uint64_t y, std::uint64_t z) const {
    return base + (z * size[1] + y) * row_bytes;
  }
};

}  // namespace warplab::emulator
