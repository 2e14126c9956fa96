#include <algorithm>
#include <functional>

#include "emulator/instructions/decoder.hpp"

namespace warplab::emulator {
namespace {

template <class T>
constexpr u32 kBitsOf = 8 * sizeof(T);

constexpr u64 low_bits(u32 count) { return count >= 64 ? ~u64{} : (u64{1} << count) - 1; }

template <class Operator>
void bitwise(Decoder& d, Flow flow) {
  Operation operation = d.for_width([]<class T>(T) { return traceable<T(T, T)>(Operator{}); });
  operation.sources = {d.type(), d.type()};
  d.compute(operation, flow);
}

template <class Value>
Value shift_right(Value a, auto count) {
  using T = PlainType<Value>;
  const auto is_short = count < kBitsOf<T>;
  const Value shifted = a >> convert<T>(choose(is_short, count, kBitsOf<T> - 1));
  return std::is_signed_v<T> ? shifted : choose(is_short, shifted, 0);
}

template <class T>
T extract_field(T a, u32 start, u32 length) {
  start &= 0xff;
  length &= 0xff;
  if (length == 0) return 0;
  const u64 field = shift_right(a, start) & low_bits(length);
  const bool negative =
      std::is_signed_v<T> && (a >> std::min(start + length - 1, kBitsOf<T> - 1) & 1) != 0;
  return negative ? field | ~low_bits(length) : field;
}

template <class T>
T insert_field(T field, T into, u32 start, u32 length) {
  start &= 0xff;
  if (start >= kBitsOf<T>) return into;
  const T mask = low_bits(length & 0xff) << start;
  return (into & ~mask) | (field << start & mask);
}

u32 permute_bytes(u32 a, u32 b, u32 selectors) {
  const u64 bytes = u64{b} << 32 | a;
  u32 result = 0;
  for (unsigned i = 0; i < 4; ++i, selectors >>= 4) {
    const auto byte = static_cast<s8>(bytes >> 8 * (selectors & 7));
    result |= u32{static_cast<u8>((selectors & 8) != 0 ? byte >> 7 : byte)} << 8 * i;
  }
  return result;
}

void permute(Decoder& d) {
  // The selectors that each mode stands for, by the low two bits of the third source.
  static constexpr u64 kSelectors[] = {0x6543'5432'4321'3210, 0x0123'7012'6701'5670,
                                       0x3333'2222'1111'0000, 0x3333'3222'3211'3210,
                                       0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
  constexpr Type kWord = kTypeOf<u32>;
  Operand selectors = d.source(3, kWord);
  if (const int mode = d.choose({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"}); mode >= 0) {
    selectors = d.apply(lane_by_lane([](u64 all, u32 c) -> u32 { return all >> 16 * (c & 3); }),
                        {d.constant(kSelectors[mode], 8), selectors});
  }
  d.finish_with(d.apply(lane_by_lane([](u32 a, u32 b, u32 c) { return permute_bytes(a, b, c); }),
                        {d.source(1, kWord), d.source(2, kWord), selectors}, Flow::kJoin),
                kWord);
}

// A count above 32 is taken as 32 under .clamp, and modulo 32 under .wrap.
Operand limited_count(Decoder& d, std::size_t index, bool clamp) {
  return d.apply(clamp ? lanewise([](u32 a) { return a < 32 ? a : 32U; })
                       : lanewise([](u32 a) { return a % 32; }),
                 {d.source(index, kTypeOf<u32>)});
}

void funnel_shift(Decoder& d) {
  constexpr Type kWord = kTypeOf<u32>;
  const Operation shift =
      d.choose({"l", "r"}) == 0
          ? lanewise([](u32 a, u32 b, u32 n) -> u32 { return (u64{b} << 32 | a) << n % 64 >> 32; })
          : lanewise([](u32 a, u32 b, u32 n) -> u32 { return (u64{b} << 32 | a) >> n % 64; });
  const Operand count = limited_count(d, 3, d.choose({"clamp", "wrap"}) == 0);
  d.finish_with(d.apply(shift, {d.source(1, kWord), d.source(2, kWord), count}, Flow::kJoin),
                kWord);
}

u32 find_nth_set(u32 mask, u32 base, s32 offset) {
  if (offset == 0) return base < 32 && has_lane(mask, base) ? base : ~0U;
  const s32 step = offset > 0 ? 1 : -1;
  for (u32 position = base; position < 32; position += step) {
    if (has_lane(mask, position)) offset -= step;
    if (offset == 0) return position;
  }
  return ~0U;
}

template <class T>
u32 find_top_bit(T a) {
  return std::bit_width(static_cast<std::make_unsigned_t<T>>(a > 0 || a == 0 ? a : ~a)) - 1;
}

}  // namespace

void add_bit_instructions(InstructionTable& table) {
  table["and"] = [](Decoder& d) {
    bitwise<std::bit_and<>>(d, d.type().kind == Type::kPredicate ? Flow::kBoth : Flow::kMask);
  };
  table["or"] = [](Decoder& d) {
    bitwise<std::bit_or<>>(d, d.type().kind == Type::kPredicate ? Flow::kEither : Flow::kJoin);
  };
  table["xor"] = [](Decoder& d) { bitwise<std::bit_xor<>>(d, Flow::kCompute); };
  table["not"] = [](Decoder& d) {
    d.compute(d.type().kind == Type::kPredicate
                  ? traceable<u32(u32)>([](auto a) { return a ^ 1; })
                  : d.for_width([]<class T>(T) { return traceable<T(T)>(std::bit_not<>{}); }));
  };
  table["cnot"] = [](Decoder& d) {
    d.compute(d.for_type<u16, u32, u64>(
        d.type(), []<class T>(T) { return lane_by_lane([](T a) -> T { return a == 0; }); }));
  };
  table["lop3"] = [](Decoder& d) {
    d.compute(lane_by_lane([](u32 a, u32 b, u32 c, u32 truth) {
                u32 result = 0;
                for (unsigned row = 0; row < 8; ++row) {
                  if (has_lane(truth, row))
                    result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
                }
                return result;
              }),
              Flow::kJoin);
  };
  table["shl"] = [](Decoder& d) {
    d.compute(d.for_width([]<class T>(T) {
      return traceable<T(T, u32)>([](auto a, auto count) {
        return choose(count < kBitsOf<T>, a << convert<T>(count & (kBitsOf<T> - 1)), 0);
      });
    }),
              Flow::kShift);
  };
  table["shr"] = [](Decoder& d) {
    d.compute(d.for_integer([]<class T>(T) {
      return traceable<T(T, u32)>([](auto a, auto count) { return shift_right(a, count); });
    }),
              d.type().kind == Type::kSigned ? Flow::kCompute : Flow::kShift);
  };
  table["shf"] = funnel_shift;
  table["prmt"] = permute;
  table["bfe"] = [](Decoder& d) {
    d.compute(d.for_type<u32, s32, u64, s64>(d.type(),
                                             []<class T>(T) {
                                               return lane_by_lane([](T a, u32 start, u32 length) {
                                                 return extract_field(a, start, length);
                                               });
                                             }),
              Flow::kShift);
  };
  table["bfi"] = [](Decoder& d) {
    d.compute(d.for_width([]<class T>(T) {
      return lane_by_lane(
          [](T a, T b, u32 start, u32 length) { return insert_field(a, b, start, length); });
    }),
              Flow::kJoin);
  };
  table["bmsk"] = [](Decoder& d) {
    const bool clamp = d.choose({"clamp", "wrap"}) == 0;
    d.finish_with(d.apply(lane_by_lane([](u32 start, u32 length) -> u32 {
                            return low_bits(length) << start;
                          }),
                          {limited_count(d, 1, clamp), limited_count(d, 2, clamp)}),
                  kTypeOf<u32>);
  };
  table["szext"] = [](Decoder& d) {
    const Operation extend = d.for_type<u32, s32>(d.type(), []<class T>(T) {
      return lane_by_lane([](T a, u32 length) { return extract_field(a, 0, length); });
    });
    const Operand length = limited_count(d, 2, d.choose({"clamp", "wrap"}) == 0);
    d.finish_with(d.apply(extend, {d.source(1, d.type()), length}), d.type());
  };
  table["popc"] = [](Decoder& d) {
    d.compute(d.for_width(
        []<class T>(T) { return lanewise([](T a) -> u32 { return std::popcount(a); }); }));
  };
  table["clz"] = [](Decoder& d) {
    d.compute(d.for_width(
        []<class T>(T) { return lane_by_lane([](T a) -> u32 { return std::countl_zero(a); }); }));
  };
  table["brev"] = [](Decoder& d) {
    d.compute(d.for_width([]<class T>(T) {
      return lane_by_lane([](T a) {
        for (u32 step = 1; step < kBitsOf<T>; step *= 2) {
          const T alternate = ~T{} / ((T{1} << step) + 1);
          a = (a & alternate) << step | (a >> step & alternate);
        }
        return a;
      });
    }));
  };
  table["bfind"] = [](Decoder& d) {
    const bool as_shift = d.has("shiftamt");
    d.compute(d.for_type<u32, s32, u64, s64>(d.type(), [&]<class T>(T) {
      if (!as_shift) return lane_by_lane([](T a) { return find_top_bit(a); });
      return lane_by_lane(
          [](T a) { return find_top_bit(a) == ~0U ? ~0U : kBitsOf<T> - 1 - find_top_bit(a); });
    }));
  };
  table["fns"] = [](Decoder& d) {
    d.compute(lane_by_lane(
        [](u32 mask, u32 base, s32 offset) { return find_nth_set(mask, base, offset); }));
  };
}

}  // namespace warplab::emulator
