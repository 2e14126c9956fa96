// Textures and surfaces. Each access becomes ordinary loads or stores, so all checks see it.
#include "emulator/execution/core.hpp"
#include "emulator/instructions/memory.hpp"
#include "emulator/instructions/texels.hpp"

namespace warplab::emulator {
namespace {

constexpr Type kWord = kTypeOf<u32>;

// Instruction::mode. in[0] is the object, and the coordinates follow it, a layer first.
struct Geometry {
  u8 axes;
  bool is_layered;
  bool is_cube;
  bool has_integers;
};

Geometry geometry_of(Decoder& d) {
  static constexpr Geometry kGeometries[] = {
      {1}, {2}, {3}, {1, true}, {2, true}, {3, false, true}, {3, true, true}};
  const int name = d.choose({"1d", "2d", "3d", "a1d", "a2d", "cube", "acube"});
  d.require(name >= 0 && !d.statement.guard);
  return kGeometries[name];
}

// An instruction that works out addresses from "[object, {coordinates}]".
Instruction& emit_locating(Decoder& d, Handler handler, const ptx::Value& place, Geometry geometry,
                           const std::array<Operand, 4>& results) {
  const std::size_t count = geometry.axes + (geometry.is_layered ? 1 : 0);
  d.require(place.items.size() == 2 && place.items[1].items.size() >= count);
  std::array<Operand, 5> in{d.source(place.items[0], kTypeOf<u64>)};
  for (std::size_t i = 0; i < count; ++i) {
    const bool is_integer = geometry.has_integers || (i == 0 && geometry.is_layered);
    in[i + 1] = d.source(place.items[1].items[i], is_integer ? kWord : kTypeOf<float>);
  }
  Instruction& instruction = d.emit(handler, {}, {});
  instruction.in = in;
  instruction.out = results;
  instruction.mode = std::bit_cast<u32>(geometry);
  return instruction;
}

// Calls visit(lane, texture, layer, coordinates) for the active lanes.
template <class Visit>
void for_each_fetch(Warp& warp, const Instruction& instruction, Visit visit) {
  const auto geometry = std::bit_cast<Geometry>(instruction.mode);
  const u64* objects = warp.at<u64>(instruction.in[0]);
  const Operand* coordinates = &instruction.in[geometry.is_layered ? 2 : 1];
  const Texture* texture = nullptr;
  u64 last_object = 0;
  for_each_lane(warp.active, [&](unsigned lane) {
    if (texture == nullptr || objects[lane] != last_object)
      texture = warp.core->memory->find_texture(last_object = objects[lane]);
    if (texture == nullptr) end_launch_with({Problem::kBadTexture, warp, instruction, lane});
    std::array<u32, 3> position{};
    for (unsigned i = 0; i < geometry.axes; ++i) position[i] = warp.at<u32>(coordinates[i])[lane];
    visit(lane, *texture, geometry.is_layered ? warp.at<u32>(instruction.in[1])[lane] : 0,
          position);
  });
}

// Gives the address, width, weight and format of the corner in Instruction::immediate. The
// width is 0 where there is nothing to read.
void locate_texel(Warp& warp, const Instruction& instruction) {
  const auto geometry = std::bit_cast<Geometry>(instruction.mode);
  warp.block->work += std::popcount(warp.active);
  for_each_fetch(
      warp, instruction,
      [&](unsigned lane, const Texture& texture, u32 layer, std::array<u32, 3> bits) {
        const auto position = std::bit_cast<std::array<float, 3>>(bits);
        Tap tap;
        if (!geometry.has_integers) {
          tap = tap_of(texture,
                       geometry.is_cube ? spot_on_cube(position, layer)
                                        : Spot{position, geometry.axes, layer, geometry.is_layered},
                       instruction.immediate);
        } else if (bits[0] < texture.size[0]) {
          tap = {texture.base + u64{bits[0]} * texture.texel_bytes(), kWholeWeight};
        }
        warp.at<u64>(instruction.out[0])[lane] = tap.address;
        warp.at<u32>(instruction.out[1])[lane] = tap.address != 0 ? texture.texel_bytes() : 0;
        warp.at<u32>(instruction.out[2])[lane] = tap.weight;
        warp.at<u32>(instruction.out[3])[lane] = format_of(texture, tap);
      });
}

// The texel's width is known only when the kernel runs, so there is a load for each.
std::array<Operand, 4> load_texel(Decoder& d, const Operand& address, const Operand& width) {
  std::array<Operand, 4> words;
  for (Operand& word : words) word = d.builder.new_register(sizeof(u32));
  for (unsigned bytes = 1; bytes <= kWidestAccess; bytes *= 2) {
    const Operand fits =
        d.apply(lanewise([](u32 a, u32 b) { return a == b; }), {width, d.constant(bytes)});
    std::array<Operand, 4> loaded;
    std::copy_n(words.begin(), words_in(bytes), loaded.begin());
    const Type element{Type::kUnsigned, static_cast<u8>(std::min<unsigned>(bytes, sizeof(u32)))};
    emit_access(d, address, {Access::kLoad, Space::kGlobal, element, static_cast<u8>(bytes)},
                loaded)
        .guard = fits;
  }
  return words;
}

template <unsigned Channel>
Operation channel_reader() {
  return lane_by_lane([](u32 of_bytes, u32 of_shorts, u32 of_words, u32 format) {
    const unsigned bytes = channel_bytes_of(format);
    return channel_of(bytes == 1 ? of_bytes : bytes == 2 ? of_shorts : of_words, format, Channel);
  });
}

struct Corner {
  std::array<Operand, 4> words;
  Operand weight;
  Operand format;
};

Operand channel_at(Decoder& d, const Corner& corner, unsigned channel) {
  const Operation readers[] = {channel_reader<0>(), channel_reader<1>(), channel_reader<2>(),
                               channel_reader<3>()};
  const auto& words = corner.words;
  return d.apply(readers[channel], {words[0], words[channel / 2], words[channel], corner.format});
}

Operand mixed_channel(Decoder& d, std::span<const Corner> corners, unsigned channel) {
  const Operation keep_larger = lanewise([](float a, float b) { return std::max(a, std::abs(b)); });
  const Operation step_for =
      lane_by_lane([](float a, u32 format) { return mixing_step(a, format); });
  const Operation add = lanewise([](double sum, float value, s32 weight, double step) {
    return sum + std::trunc(value / step) * step * weight;
  });
  std::vector<Operand> values;
  for (const Corner& corner : corners) values.push_back(channel_at(d, corner, channel));
  const Operand format = corners[0].format;
  Operand sum = d.constant(0, sizeof(double));
  for (std::size_t plane = 0; plane < corners.size(); plane += 4) {
    const std::size_t end = std::min(plane + 4, corners.size());
    Operand largest = d.constant(0);
    for (std::size_t i = plane; i < end; ++i) largest = d.apply(keep_larger, {largest, values[i]});
    const Operand step = d.apply(step_for, {largest, format});
    for (std::size_t i = plane; i < end; ++i)
      sum = d.apply(add, {sum, values[i], corners[i].weight, step});
  }
  return d.apply(lane_by_lane([](double a, u32 first, u32 how) { return mixed(a, first, how); }),
                 {sum, values[0], format});
}

void fetch(Decoder& d) {
  Geometry geometry = geometry_of(d);
  d.choose({"base", "level", "grad"});  // with no mipmaps, there is one level
  geometry.has_integers = d.type(1).is_integer();
  const std::vector<ptx::Value>& results = d.operand(0).items;
  d.require(d.has("v4") && results.size() == 4 && d.type().bytes == 4 &&
            (!geometry.has_integers || (geometry.axes == 1 && !geometry.is_layered)));
  const bool may_filter = d.type().kind == Type::kFloat && !geometry.has_integers;
  std::vector<Corner> corners(may_filter ? 1U << (geometry.is_cube ? 2 : geometry.axes) : 1);
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const std::array located{d.builder.new_register(8), d.builder.new_register(4),
                             d.builder.new_register(4), d.builder.new_register(4)};
    const auto [address, width, weight, format] = located;
    emit_locating(d, locate_texel, d.operand(1), geometry, located).immediate = i;
    corners[i] = {load_texel(d, address, width), weight, format};
  }
  for (unsigned i = 0; i < results.size(); ++i) {
    if (!d.builder.is_read(results[i])) continue;
    const Operand value = may_filter ? mixed_channel(d, corners, i) : channel_at(d, corners[0], i);
    d.copy(d.result(results[i], kWord), value);
  }
}

enum SurfaceEdge : u8 { kTrap, kClampToEdge, kZero };

// Gives the address, and whether there is one. Instruction::immediate has the width and the edge.
void locate_in_surface(Warp& warp, const Instruction& instruction) {
  const s64 width = static_cast<s64>(instruction.immediate >> 8);
  const auto edge = static_cast<SurfaceEdge>(instruction.immediate & 0xff);
  const bool is_layered = std::bit_cast<Geometry>(instruction.mode).is_layered;
  for_each_fetch(
      warp, instruction,
      [&](unsigned lane, const Texture& surface, u32 layer, std::array<u32, 3> bits) {
        if (is_layered) bits[2] = layer;
        const std::array<s64, 3> last{s64{surface.size[0]} * surface.texel_bytes() - width,
                                      surface.size[1] - 1, surface.size[2] - 1};
        std::array<s64, 3> at{};
        bool is_inside = true;
        for (unsigned i = 0; i < at.size(); ++i) {
          at[i] = std::max<s64>(0, std::min<s64>(static_cast<s32>(bits[i]), last[i]));
          is_inside &= at[i] == static_cast<s32>(bits[i]);
        }
        if (!is_inside && edge == kTrap)
          end_launch_with({Problem::kOutsideSurface, warp, instruction, lane});
        warp.at<u64>(instruction.out[0])[lane] = surface.row_at(at[1], at[2]) + at[0];
        warp.at<u32>(instruction.out[1])[lane] = is_inside || edge == kClampToEdge ? 1 : 0;
      });
}

void access_surface(Decoder& d, bool store) {
  Geometry geometry = geometry_of(d);
  geometry.has_integers = true;
  const ptx::Value& data = d.operand(store ? 1 : 0);
  const std::span values = data.items.empty() ? std::span(&data, 1) : std::span(data.items);
  const int edge = d.choose({"trap", "clamp", "zero"});
  d.require(d.has("b") && edge >= 0 &&
            values.size() == std::size_t{1} << (d.choose({"v2", "v4"}) + 1));
  const Access access{store ? Access::kStore : Access::kLoad, Space::kGlobal, d.type(),
                      static_cast<u8>(values.size() * d.type().bytes)};
  const Operand address = d.builder.new_register(8);
  const Operand exists = d.builder.new_register(4);
  emit_locating(d, locate_in_surface, d.operand(store ? 0 : 1), geometry, {address, exists})
      .immediate = access.width << 8 | edge;
  std::array<Operand, 4> operands;
  for (std::size_t i = 0; i < values.size(); ++i) {
    operands[i] = store ? d.source(values[i], d.type()) : d.result(values[i], d.type());
    if (!store) d.copy(operands[i], d.constant(0, operands[i].bytes));
  }
  emit_access(d, address, access, operands).guard = exists;
}

}  // namespace

void add_texture_instructions(InstructionTable& table) {
  table["tex"] = fetch;
  table["suld"] = [](Decoder& d) { access_surface(d, false); };
  table["sust"] = [](Decoder& d) { access_surface(d, true); };
}

}  // namespace warplab::emulator
