#include "emulator/execution/reductions.hpp"
#include "emulator/instructions/memory.hpp"
#include "emulator/instructions/numbers.hpp"

namespace warplab::emulator {
namespace {

template <Type::Kind Kind>
u64 add_halves(u64 old, u64 b, u64) {
  const auto sum = [&](int shift) -> u64 {
    return to_16_bits(from_16_bits(old >> shift, Kind) + from_16_bits(b >> shift, Kind), Kind);
  };
  return sum(0) | sum(16) << 16;
}

template <bool Flushes>
u64 add_floats(u64 old, u64 b, u64) {
  const auto seen = [](float value) { return Flushes ? without_denormal(value) : value; };
  const auto number = [&](u64 bits) { return seen(std::bit_cast<float>(static_cast<u32>(bits))); };
  return std::bit_cast<u32>(canonical(seen(number(old) + number(b))));
}

AtomicUpdate atomic_sum(Type type, Space space) {
  if (type.is_half())
    return type.kind == Type::kHalf ? add_halves<Type::kHalf> : add_halves<Type::kBfloat>;
  if (type == kTypeOf<float>) return space == Space::kShared ? add_floats<false> : add_floats<true>;
  if (type.is_integer()) return [](u64 old, u64 b, u64) { return old + b; };
  return [](u64 old, u64 b, u64) {
    return std::bit_cast<u64>(std::bit_cast<double>(old) + std::bit_cast<double>(b));
  };
}

AtomicUpdate atomic_update(Decoder& d, Access& access) {
  if (d.has("add")) return atomic_sum(access.element, access.space);
  const int name = d.choose({"exch", "cas", "and", "or", "xor", "min", "max", "inc", "dec"});
  d.require(name >= 0);
  access.replaces = name == 0;
  access.compares = name == 1;
  return d.for_type<u16, u32, s32, u64, s64>(access.element, [&]<class T>(T) {
    static constexpr AtomicUpdate kUpdates[] = {
        [](u64, u64 b, u64) { return b; },
        [](u64 old, u64 b, u64 c) { return T(old) == T(b) ? c : old; },
        [](u64 old, u64 b, u64) { return old & b; },
        [](u64 old, u64 b, u64) { return old | b; },
        [](u64 old, u64 b, u64) { return old ^ b; },
        [](u64 old, u64 b, u64) { return T(b) < T(old) ? b : old; },
        [](u64 old, u64 b, u64) { return T(b) > T(old) ? b : old; },
        [](u64 old, u64 b, u64) { return old >= b ? 0 : old + 1; },
        [](u64 old, u64 b, u64) { return old == 0 || old > b ? b : old - 1; },
    };
    return kUpdates[name];
  });
}

template <bool HasResult>
void decode_atomic(Decoder& d) {
  const Type type = d.type();
  d.require(type.bytes >= 2);
  Access access{Access::kAtomic, d.space(), type, type.bytes, true};
  access.observes = HasResult && d.builder.is_read(d.operand(0));
  d.has("noftz");
  decode_ordering(d, access);
  const AtomicUpdate update = atomic_update(d, access);
  const std::size_t address = HasResult ? 1 : 0;
  const Operand b = d.source(address + 1, type);
  const Operand c = d.operand_count() > address + 2 ? d.source(address + 2, type) : b;
  const Operand old = access.observes ? d.result(d.operand(0), type) : Operand{};
  Instruction& instruction = emit_access(d, d.operand(address), access, {b, c});
  instruction.out[0] = old;
  instruction.set_helper(update);
}

// An mbarrier is a word that counts the arrivals still due, those due in each phase, and the
// phases.
constexpr int kCountBits = 20;
constexpr u64 kCountMask = (u64{1} << kCountBits) - 1;
constexpr int kPhaseShift = 2 * kCountBits;

u64 count_arrivals(u64 old, u64 arrivals, u64 dropped) {
  const u64 state = old - (arrivals * dropped << kCountBits) - arrivals;
  if ((state & kCountMask) != 0) return state;
  return state + (u64{1} << kPhaseShift) + (state >> kCountBits & kCountMask);
}

Access barrier_access(Decoder& d, Access::Kind kind) {
  d.choose({"release", "acquire"});
  d.has("cta");
  return {kind, d.space(), kTypeOf<u64>, sizeof(u64), true, kind != Access::kStore};
}

void emit_arrival(Decoder& d, const ptx::Value& barrier, const Operand& count, bool drops,
                  const Operand& state) {
  const Operand arrivals = d.apply(lanewise([](u32 a) -> u64 { return a; }), {count});
  emit_fence(d, false);
  Instruction& instruction = emit_access(d, barrier, barrier_access(d, Access::kAtomic),
                                         {arrivals, d.constant(drops ? 1 : 0, sizeof(u64))});
  instruction.out[0] = state;
  instruction.set_helper(count_arrivals);
}

void decode_mbarrier(Decoder& d) {
  constexpr Type kWord = kTypeOf<u32>;
  if (d.has("init")) {
    const Operand state =
        d.apply(lane_by_lane([](u32 count) { return u64{count} << kCountBits | count; }),
                {d.source(1, kWord)});
    emit_access(d, d.operand(0), barrier_access(d, Access::kStore), {state});
  } else if (d.has("test_wait")) {
    const Operand state = d.builder.new_register(sizeof(u64));
    emit_access(d, d.operand(1), barrier_access(d, Access::kLoad), {state});
    const Operation is_over = d.has("parity") ? lane_by_lane([](u64 now, u32 parity) -> bool {
      return ((now >> kPhaseShift ^ parity) & 1) != 0;
    })
                                              : lane_by_lane([](u64 now, u64 then) -> bool {
                                                  return (now ^ then) >> kPhaseShift != 0;
                                                });
    d.finish_with(d.apply(is_over, {state, d.source(2, is_over.sources[1])}), kTypeOf<bool>);
  } else if (const int kind = d.choose({"arrive", "arrive_drop"}); kind >= 0) {
    d.has("noComplete");
    const Operand count = d.operand_count() > 2 ? d.source(2, kWord) : d.constant(1);
    emit_arrival(d, d.operand(1), count, kind == 1, d.result(d.operand(0), kTypeOf<u64>));
  } else {
    d.require(d.has("inval"));
    d.space();
  }
}

}  // namespace

// The copies are already done, so an arrival that is first added to those due changes nothing.
void arrive_after_copies(Decoder& d) {
  d.require(d.has("arrive"));
  if (d.has("noinc")) emit_arrival(d, d.operand(0), d.constant(1), false, {});
  d.space();
}

void add_atomic_instructions(InstructionTable& table) {
  table["atom"] = decode_atomic<true>;
  table["red"] = decode_atomic<false>;
  table["mbarrier"] = decode_mbarrier;
}

}  // namespace warplab::emulator
