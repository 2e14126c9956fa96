// Instructions in which the lanes of a warp meet. in[0] names the members and in[1] is what each
// offers; a handler runs once they have all put those in the warp's Exchange.
#include <algorithm>

#include "emulator/execution/core.hpp"
#include "emulator/instructions/decoder.hpp"

namespace warplab::emulator {
namespace {

// The members are always the last operand. The result may be "value|predicate".
Instruction& emit_collective(Decoder& d, Handler handler, Type result, std::array<Operand, 3> in,
                             Flow flow = Flow::kNone) {
  d.require(d.has("sync"));
  const Operand members = d.source(d.operand_count() - 1, kTypeOf<u32>);
  std::array<Operand, 2> out;
  if (result.bytes != 0) {
    const std::vector<ptx::Value>& pair = d.operand(0).items;
    out[0] = d.result(pair.empty() ? d.operand(0) : pair[0], result);
    if (pair.size() == 2) out[1] = d.result(pair[1], kTypeOf<bool>);
  }
  d.cost = Cost::kShuffle;
  Instruction& instruction =
      d.emit(handler, {out[0], out[1]}, {members, in[0], in[1], in[2]}, flow);
  instruction.control = Control::kCollective;
  return instruction;
}

// Calls `visit` with each set of active lanes that name the same members, and those that are here.
template <class Visit>
void for_each_group(Warp& warp, Visit visit) {
  const Exchange& exchange = warp.exchange;
  for (LaneMask rest = warp.active; rest != 0;) {
    const LaneMask members = exchange.members[first_lane(rest)];
    const LaneMask lanes =
        rest & lanes_where([&](unsigned lane) { return exchange.members[lane] == members; });
    visit(lanes, members & exchange.present);
    rest &= ~lanes;
  }
}

void deliver(Warp& warp, const Operand& result, LaneMask lanes, u32 value) {
  if (!result) return;
  Lanes<u32> values;
  values.fill(value);
  copy_lanes(warp.at<u32>(result), values.data(), lanes);
}

enum ShuffleMode : u32 { kUp, kDown, kButterfly, kIndex };

void shuffle(Warp& warp, const Instruction& instruction) {
  Exchange& exchange = warp.exchange;
  const u32* steps = warp.at<u32>(instruction.in[2]);
  const u32* limits = warp.at<u32>(instruction.in[3]);
  Lanes<u32> sources;
  Lanes<u32> in_range;
  const auto find_sources = [&](auto source_of) {
    for (s32 lane = 0; lane < s32{kLanes}; ++lane) {
      const s32 segment = limits[lane] >> 8 & 31;
      const s32 limit = (lane & segment) | (limits[lane] & 31 & ~segment);
      const auto [source, valid] =
          source_of(lane, static_cast<s32>(steps[lane] & 31), segment, limit);
      in_range[lane] = valid;
      sources[lane] = valid ? source : lane;
    }
  };
  const auto up_to = [](s32 source, s32 limit) { return std::pair(source, source <= limit); };
  if (instruction.mode == kUp) {
    find_sources([](s32 lane, s32 step, s32, s32 limit) {
      return std::pair(lane - step, lane - step >= limit);
    });
  } else if (instruction.mode == kDown) {
    find_sources([&](s32 lane, s32 step, s32, s32 limit) { return up_to(lane + step, limit); });
  } else if (instruction.mode == kButterfly) {
    find_sources([&](s32 lane, s32 step, s32, s32 limit) { return up_to(lane ^ step, limit); });
  } else {
    find_sources([&](s32 lane, s32 step, s32 segment, s32 limit) {
      return up_to((lane & segment) | (step & ~segment), limit);
    });
  }
  exchange.sources = sources;
  // What comes from a lane that takes no part is undefined; here it is 0.
  Lanes<u32> offered;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    offered[lane] =
        static_cast<u32>(exchange.values[lane]) & -u32{(exchange.present & kLaneBit[lane]) != 0};
  }
  Lanes<u32> values;
  for (unsigned lane = 0; lane < kLanes; ++lane) values[lane] = offered[sources[lane]];
  copy_lanes(warp.at<u32>(instruction.out[0]), values.data(), warp.active);
  if (instruction.out[1])
    copy_lanes(warp.at<u32>(instruction.out[1]), in_range.data(), warp.active);
}

enum VoteMode : u32 { kAll, kAny, kUniform, kBallot };

void vote(Warp& warp, const Instruction& instruction) {
  const LaneMask yes = lanes_where([&](unsigned lane) { return warp.exchange.values[lane] != 0; });
  for_each_group(warp, [&](LaneMask lanes, LaneMask members) {
    const LaneMask votes = yes & members;
    const u32 results[] = {votes == members, votes != 0, votes == members || votes == 0, votes};
    deliver(warp, instruction.out[0], lanes, results[instruction.mode]);
  });
}

void match(Warp& warp, const Instruction& instruction) {
  const Lanes<u64>& values = warp.exchange.values;
  for_each_group(warp, [&](LaneMask lanes, LaneMask members) {
    while (lanes != 0) {
      const u64 value = values[first_lane(lanes)];
      const LaneMask same = lanes_where([&](unsigned lane) { return values[lane] == value; });
      const bool all = (members & ~same) == 0;
      deliver(warp, instruction.out[0], lanes & same,
              all || instruction.mode == kAny ? members & same : 0);
      deliver(warp, instruction.out[1], lanes & same, all ? 1 : 0);
      lanes &= ~same;
    }
  });
}

using Combiner = u32 (*)(u32, u32);

void reduce(Warp& warp, const Instruction& instruction) {
  for_each_group(warp, [&](LaneMask lanes, LaneMask members) {
    if (members == 0) members = lanes;
    u32 total = warp.exchange.values[first_lane(members)];
    for_each_lane(members & (members - 1), [&](unsigned lane) {
      total = instruction.helper_as<Combiner>()(total, warp.exchange.values[lane]);
    });
    deliver(warp, instruction.out[0], lanes, total);
  });
}

void decode_reduce(Decoder& d) {
  const int name = d.choose({"add", "and", "or", "xor", "min", "max"});
  d.require(name >= 0);
  const Combiner combine = d.for_type<u32, s32>(d.type(), [&]<class T>(T) {
    static constexpr Combiner kCombiners[] = {
        [](u32 a, u32 b) { return a + b; },
        [](u32 a, u32 b) { return a & b; },
        [](u32 a, u32 b) { return a | b; },
        [](u32 a, u32 b) { return a ^ b; },
        [](u32 a, u32 b) { return T(a) < T(b) ? a : b; },
        [](u32 a, u32 b) { return T(a) > T(b) ? a : b; },
    };
    return kCombiners[name];
  });
  emit_collective(d, reduce, d.type(), {d.source(1, d.type())}, Flow::kCompute).set_helper(combine);
}

void sync_warp(Warp& warp, const Instruction&) {
  for_each_group(warp,
                 [&](LaneMask, LaneMask members) { warp.core->tell(LanesSynced{warp, members}); });
}

void decode_barrier(Decoder& d, bool aligned) {
  constexpr Type kWord = kTypeOf<u32>;
  if (d.has("warp")) {
    emit_collective(d, sync_warp, {}, {});
    d.cost = Cost::kPlain;
    return;
  }
  d.has("cta");
  d.cost = Cost::kBarrier;
  const bool reduces = d.has("red");
  const int kind = reduces ? d.choose({"popc", "and", "or"}) : d.choose({"sync", "arrive"});
  d.require(kind >= 0);
  const std::size_t first = reduces ? 1 : 0;
  const Operand number = d.source(first, kWord);
  const Operand threads =
      d.operand_count() == 2 * first + 2 ? d.source(first + 1, kWord) : Operand{};
  const Operand ballot = reduces ? d.source(d.operand_count() - 1, kTypeOf<bool>) : Operand{};
  const Operand result = reduces ? d.result(d.operand(0), kWord) : Operand{};
  Instruction& instruction = d.emit(nullptr, {result}, {number, threads, ballot}, Flow::kNone);
  instruction.control = Control::kBarrier;
  instruction.mode = kind + (reduces ? BarrierMode::kCount : 0U);
  if (d.has("aligned") || aligned) instruction.mode |= BarrierMode::kAligned;
}

void read_active_lanes(Warp& warp, const Instruction& instruction) {
  deliver(warp, instruction.out[0], warp.active, warp.active);
}

}  // namespace

void emit_warp_meeting(Decoder& decoder, bool orders_memory) {
  decoder
      .emit(orders_memory ? sync_warp : do_nothing, {}, {decoder.constant(kAllLanes)}, Flow::kNone)
      .control = Control::kCollective;
}

void add_collective_instructions(InstructionTable& table) {
  static constexpr Type kWord = kTypeOf<u32>;
  table["shfl"] = [](Decoder& d) {
    const int mode = d.choose({"up", "down", "bfly", "idx"});
    d.require(mode >= 0);
    emit_collective(d, vectorized<shuffle>(), kWord,
                    {d.source(1, kWord), d.source(2, kWord), d.source(3, kWord)}, Flow::kShuffle)
        .mode = mode;
  };
  table["vote"] = [](Decoder& d) {
    const int mode = d.choose({"all", "any", "uni", "ballot"});
    d.require(mode >= 0);
    emit_collective(d, vectorized<vote>(), kWord, {d.source(1, kTypeOf<bool>)}).mode = mode;
  };
  table["match"] = [](Decoder& d) {
    const int mode = d.choose({"all", "any"});
    d.require(mode >= 0);
    emit_collective(d, match, kWord, {d.source(1, d.type())}).mode = mode;
  };
  table["redux"] = decode_reduce;
  table["activemask"] = [](Decoder& d) { d.compute({read_active_lanes, kWord}); };
  table["bar"] = [](Decoder& d) { decode_barrier(d, true); };
  table["barrier"] = [](Decoder& d) { decode_barrier(d, false); };
}

}  // namespace warplab::emulator
