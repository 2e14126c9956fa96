#include "emulator/execution/native_run.hpp"

#include "emulator/execution/core.hpp"
#include "emulator/execution/steps.hpp"
#include "emulator/native/traced.hpp"

namespace warplab::emulator {
namespace {

using native::Graph;
using native::Group;
using native::kWords;
using native::Op;
using native::Value;

constexpr unsigned kGroups = kLanes / kWords;
using Groups = std::array<Group, kGroups>;

Groups for_each_group(Graph& graph, auto make) {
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

Group constants_at(Graph& graph, const void* values, unsigned group, std::uint8_t width) {
  return group_of(group, width, [&](std::int32_t offset) {
    native::Words words;
    std::memcpy(words.data(), static_cast<const std::byte*>(values) + offset, sizeof words);
    return graph.constant(words);
  });
}

// Eight elements of `width` bytes, each in a word.
Value read_words(Graph& graph, std::uint8_t base, std::uint8_t width, auto offset_of) {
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

// Follows the values of a warp's registers through instructions.
class Tracer {
 public:
  Tracer(Graph& graph, const Warp& warp, std::deque<LoadsTogether>& loads)
      : graph_(graph), warp_(warp), loads_(loads) {}

  // False if the instruction must run as a step.
  bool add(const Instruction& instruction) {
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

  void store_what_is_needed(std::span<const Instruction> later) {
    for (const auto& [place, written] : written_) {
      if (!is_needed(place, later)) continue;
      const std::uint8_t width = written.groups[0].width;
      for_each_group(graph_, [&](unsigned group) {
        Group value = written.groups[group];
        if (written.keeps_others) value = select(active(group), value, stored(place, group, width));
        return group_of(
            group, width, [&, next = value.vectors.begin()](std::int32_t offset) mutable {
              return graph_.results[static_cast<std::int32_t>(place) + offset] = *next++;
            });
      });
    }
  }

 private:
  struct Written {
    Groups groups;
    bool keeps_others;  // the lanes that wait
  };

  bool is_needed(std::uint32_t place, std::span<const Instruction> later) const {
    if (place < warp_.frame->function->lasting_rows * sizeof(Row)) return true;
    for (const Instruction& instruction : later) {
      bool reads = false;
      bool writes = false;
      instruction.for_each_read([&](const Operand& operand) { reads |= operand.offset == place; });
      instruction.for_each_write(
          [&](const Operand& operand) { writes |= operand.offset == place; });
      if (reads || writes) return reads;
    }
    return false;
  }

  Group active(unsigned group) {
    if (active_[group].vectors[0] == nullptr) {
      const Traced<LaneMask> bits(constants_at(graph_, kLaneBit.data(), group, 4));
      const Traced<LaneMask> all(
          Group{4, {graph_.load(Op::kLoadOne, native::kWarp, place_of_active())}});
      active_[group] = ((all & bits) == bits).lanes;
    }
    return active_[group];
  }
  std::int32_t place_of_active() const {
    return static_cast<std::int32_t>(reinterpret_cast<const char*>(&warp_.active) -
                                     reinterpret_cast<const char*>(&warp_));
  }

  Group stored(std::uint32_t place, unsigned group, std::uint8_t width) {
    return group_of(group, width, [&](std::int32_t offset) {
      return graph_.load(Op::kLoad, native::kRegisters, static_cast<std::int32_t>(place) + offset);
    });
  }

  Groups read(const Operand& operand) {
    if (operand.is_register() && written_.contains(operand.offset))
      return written_[operand.offset].groups;
    const bool is_uniform = lanes_where([&](unsigned lane) {
                              return warp_.value(operand, lane) != warp_.value(operand, 0);
                            }) == 0;
    return for_each_group(graph_, [&](unsigned group) {
      if (operand.is_register()) return stored(operand.offset, group, operand.bytes);
      return is_uniform ? native::constant_group(warp_.value(operand, 0), operand.bytes)
                        : constants_at(graph_, warp_.at<void>(operand), group, operand.bytes);
    });
  }

  void write(const Instruction& instruction, unsigned result, const Groups& groups) {
    written_[instruction.out[result].offset] = {
        groups, warp_.active != warp_.live && instruction.spare_lanes == 0};
  }

  bool add_load(const Instruction& load) {
    constexpr std::int64_t kFarthest = 1 << 29;  // so that offsets fit an instruction
    const Route& route = warp_.shortcuts[load.access.site];
    const Groups addresses = read(load.in[0]);
    if (route.lanes != warp_.active || addresses[0].vectors[0]->needs_source ||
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
                                    return distance_from(number) +
                                           route.shape.steps[place / width] + i * bytes +
                                           place % width;
                                  });
              });
            }));
    }
    return true;
  }

  void add_source(const Groups& addresses, const Route& route) {
    const std::uint8_t width = addresses[0].width;
    const Lanes<std::int64_t>& steps = route.shape.steps;
    addresses_.push_back(addresses);
    graph_.word_in_warp = {place_of_active(), warp_.active};
    graph_.sources.push_back({addresses[0].vectors[0], width, -steps[0], INT64_MIN, INT64_MAX,
                              route.to_bytes, &route.region->is_quiet,
                              &loads_.emplace_back().tallies});
    if (std::ranges::all_of(
            addresses, [&](const Group& group) { return group.known && group == addresses[0]; }) &&
        route.shape.lowest == route.shape.highest)
      return;
    Lanes<std::int64_t> long_steps;
    Lanes<std::uint32_t> short_steps;
    for (unsigned lane = 0; lane < kLanes; ++lane)
      short_steps[lane] = long_steps[lane] = steps[lane] - steps[0];
    const void* wanted = width == 8 ? static_cast<const void*>(&long_steps) : &short_steps;
    const Value first = graph_.add({Op::kRepeatFirst, width, {addresses[0].vectors[0]}});
    for (unsigned group = 0; group < kGroups; ++group) {
      const Group from_first = constants_at(graph_, wanted, group, width);
      for (unsigned i = 0; i < width / 4U; ++i) {
        const Value start = graph_.add(
            {Op::kSubtract, width, {addresses[group].vectors[i], from_first.vectors[i]}});
        const Value differs = graph_.add({Op::kXor, 4, {start, first}});
        graph_.zero =
            graph_.zero == nullptr ? differs : graph_.add({Op::kOr, 4, {graph_.zero, differs}});
      }
    }
  }

  Graph& graph_;
  const Warp& warp_;
  std::deque<LoadsTogether>& loads_;
  std::vector<Groups> addresses_;  // by source
  std::map<std::uint32_t, Written> written_;
  Groups active_;
};

}  // namespace

NativeRun::NativeRun(const Warp& warp, const Segment& segment, const Instruction* first)
    : end_(first) {
  constexpr std::ptrdiff_t kLongestRun = 1024;
  const Instruction* code = warp.core->program->code.data();
  Tracer tracer(*graph_, warp, loads_);
  for (; end_ != code + segment.end && end_ - first < kLongestRun && tracer.add(*end_); ++end_) {
    if (end_->access.kind == Access::kLoad) last_load_ = end_;
  }
  tracer.store_what_is_needed({end_, code + segment.past_control()});
}

StepHandler NativeRun::compile(native::Exits exits) {
  const std::unique_ptr graph = std::move(graph_);
  const bool can_run = std::ranges::all_of(
      graph->sources, [](const native::Source& source) { return source.lowest <= source.highest; });
  if (can_run) code_ = machine_code_of(*graph, exits);
  return reinterpret_cast<StepHandler>(const_cast<void*>(code_.get()));
}

void NativeRun::admit_loads(const Core& core) {
  for (auto& [tallies, routes] : loads_) {
    const std::uint64_t first = tallies.last_first;
    std::uint64_t& tally = tallies.by_phase[first % Shortcut::kPeriod];
    if (tally != 0) continue;
    tally = std::ranges::all_of(routes,
                                [&](const Route& route) {
                                  const Access& access = route.instruction->access;
                                  const Shortcut& now = core.shortcuts[access.site];
                                  return (first - route.lowest) % access.width == 0 &&
                                         now.loads[Shortcut::phase_of(first, access.width)] != 0 &&
                                         route.is_like(now);
                                })
                ? 1
                : 0;
  }
}

void NativeRun::close(Core& core) {
  for (auto& [tallies, routes] : loads_) {
    for (std::size_t phase = 0; phase < Shortcut::kPeriod; ++phase) {
      const std::uint64_t tally = std::exchange(tallies.by_phase[phase], 0);
      if (tally <= 1) continue;
      for (const Route& route : routes)
        route.tell_loads(core, route.lowest + (phase - route.lowest) % Shortcut::kPeriod,
                         tally - 1);
    }
  }
}

}  // namespace warplab::emulator
