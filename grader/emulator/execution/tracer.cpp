#include "emulator/execution/tracer.hpp"

#include <cstring>

namespace warplab::emulator {
namespace {

using native::Group;
using native::kWords;
using native::Op;
using native::Value;

constexpr unsigned kGroups = kLanes / kWords;
using Groups = Tracer::Groups;

Groups for_each_group(native::Graph& graph, auto make) {
  Groups groups;
  for (graph.group = 0; graph.group < kGroups; ++graph.group)
    groups[graph.group] = make(graph.group);
  return groups;
}

// Calls make(offset) for each of a group's vectors, which lie that far into a register.
Group group_of(unsigned group, std::uint8_t width, auto make) {
  Group made{width};
  for (unsigned i = 0; i < width / 4U; ++i)
    made.vectors[i] =
        make(static_cast<std::int32_t>((group * width / 4 + i) * sizeof(native::Words)));
  return made;
}

Group constants_at(native::Graph& graph, const void* values, unsigned group, std::uint8_t width) {
  return group_of(group, width, [&](std::int32_t offset) {
    native::Words words;
    std::memcpy(words.data(), static_cast<const std::byte*>(values) + offset, sizeof words);
    return graph.constant(words);
  });
}

// Such values come too late for the checks, which must be done before anything is loaded.
bool needs_source(const Groups& groups) {
  return std::ranges::any_of(groups, [](const Group& group) {
    return group.vectors[0]->needs_source || (group.width == 8 && group.vectors[1]->needs_source);
  });
}

// Eight elements of `width` bytes, each in a word.
Value read_words(native::Graph& graph, std::uint8_t base, std::uint8_t width, auto offset_of) {
  std::map<std::int32_t, std::int32_t> words_at;
  bool is_row = true;
  for (unsigned i = 0; i < kWords; ++i) {
    words_at[offset_of(i)] |= 1 << i;
    is_row &= offset_of(i) == offset_of(0) + i * width;
  }
  if (is_row) return graph.load(Op::kLoad, base, offset_of(0), width);
  Value all = nullptr;
  for (const auto [offset, words] : words_at) {
    const Value one = graph.load(Op::kLoadOne, base, offset, width);
    all = all == nullptr ? one : graph.add({Op::kMix, 4, {all, one}, words});
  }
  return graph.add(
      {Op::kAnd, 4, {all, native::constant_group(lowest_lanes(8 * width), 4).vectors[0]}});
}

}  // namespace

bool Tracer::add(const Instruction& instruction) {
  if (instruction.execute == do_nothing) return true;
  if (instruction.guard || instruction.rounding != Rounding::kNearest) return false;
  if (instruction.access.kind == Access::kLoad) return add_load(instruction);
  if (instruction.trace == nullptr) return false;
  std::array<Groups, 4> in;
  for (unsigned i = 0; i < in.size() && instruction.in[i]; ++i) in[i] = read(instruction.in[i]);
  write(instruction, 0, for_each_group(graph_, [&](unsigned group) {
          return instruction.trace({in[0][group], in[1][group], in[2][group], in[3][group]});
        }));
  return true;
}

const native::Graph& Tracer::finish(std::span<const Instruction> later) {
  for (const auto& [place, written] : written_) {
    if (!is_needed(place, later)) continue;
    const std::uint8_t width = written.groups[0].width;
    for_each_group(graph_, [&](unsigned group) {
      Group value = written.groups[group];
      if (written.keeps_others) value = select(active(group), value, stored(place, group, width));
      return group_of(group, width, [&, next = value.vectors.begin()](std::int32_t offset) mutable {
        return graph_.results[static_cast<std::int32_t>(place) + offset] = *next++;
      });
    });
  }
  return graph_;
}

bool Tracer::is_needed(std::uint32_t place, std::span<const Instruction> later) const {
  if (place < warp_.frame->function->lasting_rows * sizeof(Row)) return true;
  for (const Instruction& instruction : later) {
    bool reads = false;
    bool writes = false;
    instruction.for_each_read([&](const Operand& operand) { reads |= operand.offset == place; });
    instruction.for_each_write([&](const Operand& operand) { writes |= operand.offset == place; });
    if (reads || (writes && !instruction.guard)) return reads;
  }
  return false;
}

Group Tracer::active(unsigned group) {
  if (active_[group].vectors[0] == nullptr) {
    const Traced<LaneMask> bits(constants_at(graph_, kLaneBit.data(), group, 4));
    const Traced<LaneMask> all(
        Group{4, {graph_.load(Op::kLoadOne, native::kWarp, place_of_active())}});
    active_[group] = ((all & bits) == bits).lanes;
  }
  return active_[group];
}

std::int32_t Tracer::place_of_active() const {
  return static_cast<std::int32_t>(reinterpret_cast<const char*>(&warp_.active) -
                                   reinterpret_cast<const char*>(&warp_));
}

Group Tracer::stored(std::uint32_t place, unsigned group, std::uint8_t width) {
  return group_of(group, width, [&](std::int32_t offset) {
    return graph_.load(Op::kLoad, native::kRegisters, static_cast<std::int32_t>(place) + offset);
  });
}

Groups Tracer::read(const Operand& operand) {
  if (operand.is_register() && written_.contains(operand.offset))
    return written_[operand.offset].groups;
  const auto differs = [&](unsigned lane) {
    return warp_.value(operand, lane) != warp_.value(operand, 0);
  };
  const bool is_uniform = !operand.is_register() && lanes_where(differs) == 0;
  return for_each_group(graph_, [&](unsigned group) {
    if (operand.is_register()) return stored(operand.offset, group, operand.bytes);
    return is_uniform ? native::constant_group(warp_.value(operand, 0), operand.bytes)
                      : constants_at(graph_, warp_.at<void>(operand), group, operand.bytes);
  });
}

void Tracer::write(const Instruction& instruction, unsigned result, const Groups& groups) {
  written_[instruction.out[result].offset] = {groups,
                                              warp_.others_wait() && instruction.spare_lanes == 0};
}

bool Tracer::add_load(const Instruction& load) {
  constexpr std::int64_t kFarthest = 1 << 29;  // so that offsets fit an instruction
  const Route& route = warp_.shortcuts[load.access.site];
  const Groups addresses = read(load.in[0]);
  if (route.lanes != warp_.active || needs_source(addresses) ||
      route.shape.highest - route.shape.lowest > kFarthest) {
    return false;
  }
  const auto distance_from = [&](std::size_t source) {
    return static_cast<std::int64_t>(route.to_bytes - graph_.sources[source].to_bytes);
  };
  std::size_t number = 0;
  for (; number < loads_.size(); ++number) {
    const Route& other = loads_[number].routes[0];
    if (addresses_[number] == addresses && other.region == route.region &&
        other.shape.steps == route.shape.steps && std::abs(distance_from(number)) < kFarthest) {
      break;
    }
  }
  if (number == native::kMostSources) return false;
  if (number == loads_.size()) add_source(addresses, route);
  loads_[number].routes.push_back(route);
  native::Source& source = graph_.sources[number];
  const auto lowest = static_cast<std::int64_t>(route.lowest);
  source.lowest = std::max(source.lowest, lowest);
  source.highest =
      std::min<std::int64_t>(source.highest, lowest + (route.choices - 1) * load.access.width);

  const std::uint8_t bytes = load.access.element.bytes;
  const std::uint8_t width = bytes == 8 ? 8 : 4;
  for (unsigned i = 0; i < load.access.width / bytes; ++i) {
    write(load, i, for_each_group(graph_, [&](unsigned group) {
            return group_of(group, width, [&](std::int32_t offset) {
              return read_words(graph_, native::kFirstSource + number,
                                std::min<std::uint8_t>(bytes, 4), [&](unsigned word) {
                                  const unsigned place = offset + 4 * word;
                                  return distance_from(number) + route.shape.steps[place / width] +
                                         i * bytes + place % width;
                                });
            });
          }));
  }
  return true;
}

void Tracer::add_source(const Groups& addresses, const Route& route) {
  constexpr std::uint64_t kCachedBytes = 256 << 10;
  const std::uint8_t width = addresses[0].width;
  const Lanes<std::int64_t>& steps = route.shape.steps;
  addresses_.push_back(addresses);
  graph_.word_in_warp = {place_of_active(), warp_.active};
  graph_.sources.push_back({addresses[0].vectors[0], width, -steps[0], INT64_MIN, INT64_MAX,
                            route.to_bytes, &route.region->is_quiet, &loads_.emplace_back().tallies,
                            route.region->size > kCachedBytes});
  const bool is_constant =
      addresses[0].known && std::ranges::count(addresses, addresses[0]) == kGroups;
  if (is_constant && route.shape.lowest == route.shape.highest) return;
  Lanes<std::int64_t> long_steps;
  Lanes<std::uint32_t> short_steps;
  for (unsigned lane = 0; lane < kLanes; ++lane)
    short_steps[lane] = long_steps[lane] = steps[lane] - steps[0];
  const void* wanted = width == 8 ? static_cast<const void*>(&long_steps) : &short_steps;
  const Value first = graph_.add({Op::kRepeatFirst, width, {addresses[0].vectors[0]}});
  for (unsigned group = 0; group < kGroups; ++group) {
    const Group from_first = constants_at(graph_, wanted, group, width);
    for (unsigned i = 0; i < width / 4U; ++i) {
      const Value start =
          graph_.add({Op::kSubtract, width, {addresses[group].vectors[i], from_first.vectors[i]}});
      require_zero(graph_.add({Op::kXor, 4, {start, first}}));
    }
  }
}

void Tracer::require_zero(Value value) {
  graph_.zero = graph_.zero == nullptr ? value : graph_.add({Op::kOr, 4, {graph_.zero, value}});
}

bool Tracer::expect(const Operand& predicate, bool value) {
  const Groups groups = read(predicate);
  if (needs_source(groups)) return false;
  for (unsigned group = 0; group < kGroups; ++group) {
    Traced<std::uint32_t> differs = Traced<std::uint32_t>(groups[group]) ^ (value ? 1 : 0);
    if (warp_.others_wait()) differs = differs & Traced<std::uint32_t>(active(group));
    require_zero(differs.lanes.vectors[0]);
  }
  return true;
}

}  // namespace warplab::emulator
