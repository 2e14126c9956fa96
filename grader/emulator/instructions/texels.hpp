// Which texels a fetch reads, and what they hold, by the rules of the CUDA Programming Guide.
#pragma once

#include "emulator/instructions/lanewise.hpp"
#include "emulator/memory/texture.hpp"

namespace warplab::emulator {

// A place in a texture.
struct Spot {
  std::array<float, 3> position{};
  unsigned axes = 1;
  u32 layer = 0;
  bool is_on_cube = false;
};

// From a direction to a place on one of a cube's faces. `cube` counts the cubes of a layered one.
Spot spot_on_cube(const std::array<float, 3>& direction, u32 cube);

struct Tap {
  Address address = 0;  // 0 for a texel outside, which reads as 0
  float weight = 0;
};

// A filtered fetch reads two texels along each axis: a bit of `corner` chooses. Any other fetch has
// only corner 0.
Tap tap_of(const Texture& texture, const Spot& spot, unsigned corner);

// All that `channel_of` needs to know of a texture. Never 0.
u32 format_of(const Texture& texture);
// `word` is the texel's word that has the channel. The result is a float's bits, or an integer.
u32 channel_of(u32 word, u32 format, unsigned channel);
constexpr unsigned channel_bytes_of(u32 format) { return format & 0xff; }

}  // namespace warplab::emulator
