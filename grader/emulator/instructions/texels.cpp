#include "emulator/instructions/texels.hpp"

#include <algorithm>

#include "emulator/instructions/numbers.hpp"

namespace warplab::emulator {
namespace {

constexpr double kWeightSteps = 256;  // a card keeps 8 bits of the fraction
constexpr u32 kFaces = 6;

struct TexelFormat {
  u8 channel_bytes;
  Type::Kind kind;
  u8 channels;
  bool reads_fractions;
};

// -1 for a texel outside.
s64 index_within(s64 index, s64 size, Texture::Edge edge) {
  if (index >= 0 && index < size) return index;
  if (edge == Texture::kBorder) return -1;
  if (edge == Texture::kClamp) return index < 0 ? 0 : size - 1;
  const s64 in_two = (index % (2 * size) + 2 * size) % (2 * size);
  if (in_two < size) return in_two;
  return edge == Texture::kWrap ? in_two - size : 2 * size - 1 - in_two;
}

}  // namespace

Spot spot_on_cube(const std::array<float, 3>& direction, u32 cube) {
  const auto [x, y, z] = direction;
  const auto on_face = [&](u32 face, float across, float down, float length) {
    return Spot{
        {(across / length + 1) / 2, (down / length + 1) / 2}, 2, cube * kFaces + face, true};
  };
  if (std::abs(x) > std::abs(y) && std::abs(x) > std::abs(z))
    return x >= 0 ? on_face(0, -z, -y, x) : on_face(1, z, -y, -x);
  if (std::abs(y) > std::abs(z)) return y >= 0 ? on_face(2, x, z, y) : on_face(3, x, -z, -y);
  return z >= 0 ? on_face(4, x, -y, z) : on_face(5, -x, -y, -z);
}

Tap tap_of(const Texture& texture, const Spot& spot, unsigned corner) {
  constexpr double kFarthest = 0x1p40;
  if (corner != 0 && !texture.is_filtered) return {};
  std::array<s64, 3> at{0, 0, std::min(spot.layer, texture.size[2] - 1)};
  float weight = 1;
  for (unsigned axis = 0; axis < spot.axes; ++axis) {
    const s64 size = texture.size[axis];
    double place = std::isnan(spot.position[axis]) ? 0 : spot.position[axis];
    if (texture.has_normalized_coordinates || spot.is_on_cube) place *= static_cast<double>(size);
    place = std::clamp(place, -kFarthest, kFarthest) - (texture.is_filtered ? 0.5 : 0);
    const double whole = std::floor(place);
    const bool is_upper = has_lane(corner, axis);
    if (texture.is_filtered) {
      const double fraction = std::floor((place - whole) * kWeightSteps + 0.5) / kWeightSteps;
      weight *= static_cast<float>(is_upper ? fraction : 1 - fraction);
    }
    at[axis] = index_within(static_cast<s64>(whole) + (is_upper ? 1 : 0), size,
                            spot.is_on_cube ? Texture::kClamp : texture.edges[axis]);
  }
  if (weight == 0 || std::ranges::min(at) < 0) return {};
  return {texture.row_at(at[1], at[2]) + at[0] * texture.texel_bytes(), weight};
}

u32 format_of(const Texture& texture) {
  return std::bit_cast<u32>(TexelFormat{texture.channel.bytes, texture.channel.kind,
                                        texture.channels, texture.reads_fractions});
}

u32 channel_of(u32 word, u32 format, unsigned channel) {
  const auto [bytes, kind, channels, reads_fractions] = std::bit_cast<TexelFormat>(format);
  if (channel >= channels) return 0;
  if (bytes == sizeof word) return word;
  const unsigned spare_bits = 32 - 8 * bytes;
  const u32 on_top = word << (spare_bits - 8 * (channel * bytes % sizeof word));
  if (kind == Type::kHalf)
    return std::bit_cast<u32>(static_cast<float>(from_16_bits(on_top >> spare_bits, kind)));
  const bool is_signed = kind == Type::kSigned;
  const s32 number =
      is_signed ? static_cast<s32>(on_top) >> spare_bits : static_cast<s32>(on_top >> spare_bits);
  if (!reads_fractions) return number;
  const auto largest = static_cast<float>(lowest_lanes(8 * bytes - (is_signed ? 1 : 0)));
  return std::bit_cast<u32>(std::max(static_cast<float>(number) / largest, -1.0F));
}

}  // namespace warplab::emulator
