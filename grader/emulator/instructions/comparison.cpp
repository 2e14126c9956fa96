#include <functional>

#include "emulator/instructions/numbers.hpp"

namespace warplab::emulator {
namespace {

constexpr Type kFlag = kTypeOf<bool>;

// Unlike !=, it is false for a NaN.
struct Differ {
  template <class T>
  auto operator()(T a, T b) const {
    if constexpr (std::is_integral_v<PlainType<T>>)
      return a != b;
    else
      return (a < b) | (a > b);
  }
};

template <class Test>
struct Not {
  auto operator()(auto a, auto b) const { return !Test{}(a, b); }
};

template <class T, class Test>
Operation test_of() {
  return traceable<u32(T, T)>(Test{});
}

// The third source says what it accepts. The usual comparisons have quicker handlers of their own.
Operation comparison_of(Decoder& d, Type type, u32 accepted) {
  if (type.kind == Type::kFloat && accepted > kUnordered) {
    return d.for_type<float, double>(type, [&]<class T>(T) {
      const Operation tests[] = {
          test_of<T, Not<std::greater_equal<>>>(), test_of<T, Not<Differ>>(),
          test_of<T, Not<std::greater<>>>(),       test_of<T, Not<std::less_equal<>>>(),
          test_of<T, std::not_equal_to<>>(),       test_of<T, Not<std::less<>>>()};
      return tests[accepted - kUnordered - 1];
    });
  }
  if (type.bytes >= 4 && accepted <= (kGreater | kEqual)) {
    return d.for_type<s32, u32, float, s64, u64, double>(type, [&]<class T>(T) {
      const Operation tests[] = {test_of<T, std::less<>>(),
                                 test_of<T, std::equal_to<>>(),
                                 test_of<T, std::less_equal<>>(),
                                 test_of<T, std::greater<>>(),
                                 test_of<T, Differ>(),
                                 test_of<T, std::greater_equal<>>()};
      return tests[accepted - 1];
    });
  }
  return d.for_type<s32, u32, s64, u64, float, double, s16, u16>(type, []<class T>(T) {
    return lanewise([](T a, T b, u32 accepted) -> u32 {
      if constexpr (std::is_integral_v<T>) {
        return (a < b ? accepted : a == b ? accepted >> 1 : accepted >> 2) & 1;
      } else {
        return (a < b    ? accepted
                : a == b ? accepted >> 1
                : a > b  ? accepted >> 2
                         : accepted >> 3) &
               1;
      }
    });
  });
}

Operation selection_of(Type type) {
  const auto pick = [](auto a, auto b, auto first) { return choose(first == 0, b, a); };
  return type.bytes == 8 ? traceable<u64(u64, u64, u32)>(pick)
                         : traceable<u32(u32, u32, u32)>(pick);
}

Operand half_as_float(Decoder& d, const Operand& pair, Type::Kind kind, unsigned which,
                      bool flush) {
  const Operation widen = lane_by_lane([](u32 bits, u32 shift, u32 format, bool flushes) -> float {
    const double value = from_16_bits(bits >> shift, static_cast<Type::Kind>(format));
    return flushes && std::abs(value) < 0x1p-14 ? 0 : value;
  });
  return d.apply(widen,
                 {pair, d.constant(16 * which), d.constant(kind), d.constant(flush ? 1 : 0)});
}

// The predicates of set and setp: a second one for a pair of halves, or else when it is wanted, the
// complement of the first.
std::vector<Operand> compare(Decoder& d, Type type, bool wants_complement) {
  const u32 accepted = accepted_outcomes(d);
  const int combination = d.choose({"and", "or", "xor"});
  const bool flush = d.has("ftz");
  std::vector<Operand> predicates;
  for (unsigned which = 0; which < (type.is_half() ? type.bytes / 2U : 1U); ++which) {
    std::array in{d.source(1, type), d.source(2, type)};
    for (Operand& operand : in) {
      if (type.is_half()) operand = half_as_float(d, operand, type.kind, which, flush);
      if (flush && type == kTypeOf<float>) operand = flush_denormal(d, operand);
    }
    predicates.push_back(d.apply(comparison_of(d, type.is_half() ? kTypeOf<float> : type, accepted),
                                 {in[0], in[1], d.constant(accepted)}));
    if (!type.is_half()) d.last().compared = type;
  }
  if (wants_complement && predicates.size() == 1) {
    predicates.push_back(d.apply(lanewise([](u32 a) { return a ^ 1; }), {predicates[0]}));
  }
  for (Operand& predicate : predicates) predicate = combine_predicate(d, combination, predicate);
  return predicates;
}

void set_predicate(Decoder& d) {
  const std::vector<ptx::Value>& pair = d.operand(0).items;
  const std::vector<Operand> predicates = compare(d, d.type(), !pair.empty());
  if (pair.empty()) return d.finish_with(predicates[0], kFlag);
  d.require(pair.size() == 2);
  for (const std::size_t i : {0, 1}) d.copy(d.result(pair[i], kFlag), predicates[i]);
}

void set_value(Decoder& d) {
  const Type type = d.type(0);
  const std::vector<Operand> predicates = compare(d, d.type(1), false);
  u32 truth = predicates.size() == 2 ? 0xffff : ~0U;
  if (type.kind == Type::kFloat) truth = std::bit_cast<u32>(1.0F);
  if (type.is_half()) truth = to_16_bits(1, type.kind);
  const Operand upper = predicates.size() == 2 ? predicates[1] : d.constant(0);
  d.finish_with(
      d.apply(lanewise([](u32 low, u32 high, u32 one) { return (low | high << 16) * one; }),
              {predicates[0], upper, d.constant(truth)}),
      type);
}

void select(Decoder& d, const Operand& predicate) {
  const Type type = d.type();
  d.finish_with(
      d.apply(selection_of(type), {d.source(1, type), d.source(2, type), predicate}, Flow::kSelect),
      type);
}

}  // namespace

u32 accepted_outcomes(Decoder& decoder) {
  // Each name stands at the position that is its set of outcomes, less one.
  const int position = decoder.choose(
      {"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"});
  if (position >= 0) return position + 1;
  static constexpr u32 kUnsigned[] = {kLess, kLess | kEqual, kGreater, kGreater | kEqual};
  const int name = decoder.choose({"lo", "ls", "hi", "hs"});
  decoder.require(name >= 0);
  return kUnsigned[name];
}

Operand combine_predicate(Decoder& decoder, int combination, const Operand& predicate) {
  if (combination < 0) return predicate;
  const Operation operations[] = {traceable<u32(u32, u32)>(std::bit_and<>{}),
                                  traceable<u32(u32, u32)>(std::bit_or<>{}),
                                  traceable<u32(u32, u32)>(std::bit_xor<>{})};
  static constexpr Flow kFlows[] = {Flow::kBoth, Flow::kEither, Flow::kCompute};
  return decoder.apply(operations[combination], {predicate, decoder.source(3, kFlag)},
                       kFlows[combination]);
}

void add_comparison_instructions(InstructionTable& table) {
  table["setp"] = set_predicate;
  table["set"] = set_value;
  table["selp"] = [](Decoder& d) { select(d, d.source(3, kFlag)); };
  table["slct"] = [](Decoder& d) {
    const Type type = d.type(1);
    Operand tested = d.source(3, type);
    if (d.has("ftz")) tested = flush_denormal(d, tested);
    select(d, d.apply(comparison_of(d, type, kGreater | kEqual),
                      {tested, d.constant(0, type.bytes), d.constant(kGreater | kEqual)}));
  };
}

}  // namespace warplab::emulator
