// Which texels a fetch reads, what they hold, and how they are mixed. The CUDA Programming Guide
// gives the outline; the roundings are those that a card was seen to make.
#pragma once

#include "emulator/instructions/lanewise.hpp"
#include "emulator/memory/texture.hpp"

namespace warplab::emulator {

// A place in a texture.
struct Spot {
  std::array<float, 3> position{};
  unsigned axes = 1;
  u32 layer = 0;
  bool is_layered = false;
};

// From a direction to a place on one of a cube's faces. `cube` counts the cubes of a layered one.
Spot spot_on_cube(const std::array<float, 3>& direction, u32 cube);

struct Tap {
  Address address = 0;  // 0 for a texel outside, which reads as 0
  u32 weight = 0;       // of kWholeWeight
};
inline constexpr u32 kWholeWeight = 256;

// A filtered fetch reads two texels along each axis: a bit of `corner` chooses. Any other fetch has
// only corner 0.
Tap tap_of(const Texture& texture, const Spot& spot, unsigned corner);

// All that the functions below need to know of a texture.
u32 format_of(const Texture& texture, const Tap& tap);
constexpr unsigned channel_bytes_of(u32 format) { return format & 0xff; }

// `word` is the texel's word that has the channel. The result is a float's bits, or an integer.
u32 channel_of(u32 word, u32 format, unsigned channel);

// A plane's four values are cut to whole steps before they are mixed. The largest sets the step.
double mixing_step(float largest, u32 format);
// What the fetch gives. `sum` is that of the weighted values, and `first` is corner 0's value.
u32 mixed(double sum, u32 first, u32 format);

}  // namespace warplab::emulator
