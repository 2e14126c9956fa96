#include "emulator/instructions/texels.hpp"

#include <algorithm>

#include "emulator/instructions/numbers.hpp"

namespace warplab::emulator {
namespace {

constexpr u32 kFaces = 6;
constexpr int kGuardBits = 4;  // that mixing keeps beyond the format's

struct TexelFormat {
  u8 channel_bytes;
  Type::Kind kind;
  u8 channels;  // 0 for a texel that is not read
  bool reads_fractions : 1;
  u8 is_filtered : 7;

  int significant_bits() const { return kind == Type::kHalf ? 11 : 24; }
  float largest_integer() const {
    return static_cast<float>(lowest_lanes(8 * channel_bytes - (kind == Type::kSigned ? 1 : 0)));
  }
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

// In 1/kWholeWeight of a texel, from the middle of the first one if the fetch is filtered.
s64 fixed_place(const Texture& texture, float position, s64 size) {
  constexpr double kFarthest = 0x1p30;
  double place = std::isnan(position) ? 0 : without_denormal(position);
  place = std::clamp(place, -kFarthest, kFarthest);
  if (texture.has_normalized_coordinates) {
    const double steps = size <= 8192 ? 0x1p21 : 0x1p22;
    place = std::floor(place * steps) / steps * static_cast<double>(size);
  }
  return static_cast<s64>(
      std::floor(texture.is_filtered ? (place - 0.5) * kWholeWeight + 0.5 : place * kWholeWeight));
}

// The whole weight is split along z, then x, then y, so the parts always add up to it.
u32 weight_of(const std::array<u32, 3>& upper_shares, unsigned corner) {
  const auto part = [](u32 weight, u32 share) {
    return (weight * share + kWholeWeight / 2) / kWholeWeight;
  };
  const auto [x, y, z] = upper_shares;
  const bool is_right = has_lane(corner, 0);
  const u32 plane = has_lane(corner, 2) ? z : kWholeWeight - z;
  const u32 column = is_right ? part(plane, x) : plane - part(plane, x);
  const u32 on_diagonal = part(column, is_right ? y : kWholeWeight - y);
  return has_lane(corner, 1) == is_right ? on_diagonal : column - on_diagonal;
}

// Integers are mixed to 16 bits, whatever their own size.
float mixed_fraction(s32 sum, TexelFormat format) {
  const bool is_signed = format.kind == Type::kSigned;
  s32 wide = (sum + 128) >> 8;
  if (format.channel_bytes == 1)
    wide = is_signed ? sum + (((sum >> 4) * 257 + 1024) >> 11) : (sum * 257 + 128) >> 8;
  return std::max(static_cast<float>(wide) / (is_signed ? 32767.0F : 65535.0F), -1.0F);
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
  if (corner != 0 && !texture.is_filtered) return {};
  // A card takes a line for a plane of one row, and reads it at y = 0: half of that is border.
  const bool meets_border = spot.axes == 1 && !spot.is_layered && texture.is_filtered &&
                            texture.edges[1] == Texture::kBorder;
  if (meets_border) corner |= 2;
  std::array<s64, 3> at{0, 0, std::min(spot.layer, texture.size[2] - 1)};
  std::array<u32, 3> shares{};
  for (unsigned axis = 0; axis < (meets_border ? 2 : spot.axes); ++axis) {
    const s64 size = texture.size[axis];
    const Texture::Edge edge = texture.edges[axis];
    s64 place = fixed_place(texture, spot.position[axis], size);
    if (edge == Texture::kClamp) place = std::clamp<s64>(place, 0, (size - 1) * kWholeWeight);
    const s64 share = place & (kWholeWeight - 1);
    if (texture.is_filtered) shares[axis] = share;
    at[axis] =
        index_within((place - share) / kWholeWeight + (has_lane(corner, axis) ? 1 : 0), size, edge);
  }
  const u32 weight = weight_of(shares, corner);
  if (weight == 0 || std::ranges::min(at) < 0) return {};
  return {texture.row_at(at[1], at[2]) + at[0] * texture.texel_bytes(), weight};
}

u32 format_of(const Texture& texture, const Tap& tap) {
  return std::bit_cast<u32>(TexelFormat{texture.channel.bytes, texture.channel.kind,
                                        tap.address != 0 ? texture.channels : u8{0},
                                        texture.reads_fractions, texture.is_filtered});
}

u32 channel_of(u32 word, u32 format_bits, unsigned channel) {
  const auto format = std::bit_cast<TexelFormat>(format_bits);
  const unsigned bytes = format.channel_bytes;
  if (channel >= format.channels) return 0;
  if (bytes == sizeof word) return word;
  const unsigned spare_bits = 32 - 8 * bytes;
  const u32 on_top = word << (spare_bits - 8 * (channel * bytes % sizeof word));
  if (format.kind == Type::kHalf) return std::bit_cast<u32>(from_half(on_top >> spare_bits));
  const s32 number = format.kind == Type::kSigned ? static_cast<s32>(on_top) >> spare_bits
                                                  : static_cast<s32>(on_top >> spare_bits);
  if (!format.reads_fractions) return number;
  const auto value = static_cast<float>(number);
  return std::bit_cast<u32>(
      format.is_filtered != 0 ? value : std::max(value / format.largest_integer(), -1.0F));
}

double mixing_step(float largest, u32 format) {
  if (largest == 0 || !std::isfinite(largest)) return 1;
  const int bits = std::bit_cast<TexelFormat>(format).significant_bits() + kGuardBits;
  return std::ldexp(1.0, std::ilogb(largest) + 1 - bits);
}

u32 mixed(double sum, u32 first, u32 format_bits) {
  const auto format = std::bit_cast<TexelFormat>(format_bits);
  if (format.is_filtered == 0) return first;
  if (format.reads_fractions)
    return std::bit_cast<u32>(mixed_fraction(static_cast<s32>(sum), format));
  int exponent = 0;
  const int bits = format.significant_bits();
  const double rounded = std::round(std::ldexp(std::frexp(sum / kWholeWeight, &exponent), bits));
  return std::bit_cast<u32>(canonical(static_cast<float>(std::ldexp(rounded, exponent - bits))));
}

}  // namespace warplab::emulator
