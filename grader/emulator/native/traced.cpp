#include "emulator/native/traced.hpp"

namespace warplab::emulator::native {
namespace {

constexpr std::int32_t kToNearest = 8;

// With a node for each of the vectors of `a`.
Group apply(Op op, const Group& a, const Group& b = {}, const Group& c = {},
            std::int32_t immediate = 0) {
  Group result{a.width};
  for (unsigned i = 0; i < a.width / 4U; ++i) {
    result.vectors[i] =
        Graph::current().add({op, a.width, {a.vectors[i], b.vectors[i], c.vectors[i]}, immediate});
  }
  return result;
}

// No instruction shows which NaN went into its arithmetic on floats.
Group as_number(Group lanes) {
  Value& value = lanes.vectors[0];
  if (value != nullptr && value->as_number != nullptr) value = value->as_number;
  return lanes;
}

bool is_widened(const Group& lanes, Op by) {
  if (!lanes.known) return lanes.vectors[0]->op == by && lanes.vectors[1]->op == by;
  return *lanes.known + (by == Op::kWidenSigned ? 1U << 31 : 0) <= UINT32_MAX;
}

Group long_product(const Group& a, const Group& b) {
  if (is_widened(a, Op::kWidenSigned) && is_widened(b, Op::kWidenSigned))
    return apply(Op::kMultiplySignedHalves, a, b);
  const Group low = apply(Op::kMultiplyUnsignedHalves, a, b);
  if (is_widened(a, Op::kWidenUnsigned) && is_widened(b, Op::kWidenUnsigned)) return low;
  const Group half = constant_group(32, 8);
  const auto crosswise = [&](const Group& x, const Group& y) {
    return apply(Op::kMultiplyUnsignedHalves, apply(Op::kShiftRight, x, half), y);
  };
  const Group middle = apply(Op::kAdd, crosswise(a, b), crosswise(b, a));
  return apply(Op::kAdd, low, apply(Op::kShiftLeft, middle, half));
}

Group signed_shift(const Group& a, const Group& count) {
  if (a.width == 4) return apply(Op::kShiftRightSigned, a, count);
  const Group sign = apply(Op::kGreater, constant_group(0, 8), a);
  return apply(Op::kXor, apply(Op::kShiftRight, apply(Op::kXor, a, sign), count), sign);
}

Group compare_integers(Test test, Kind kind, Group a, Group b) {
  if (test == Test::kEqual) return apply(Op::kEqual, a, b);
  for (Group* side : {&a, &b}) {
    if (kind == Kind::kSigned) continue;
    const std::uint64_t top = std::uint64_t{1} << (8 * a.width - 1);
    *side = side->known ? constant_group(*side->known ^ top, a.width)
                        : apply(Op::kXor, *side, constant_group(top, a.width));
  }
  if (test == Test::kLess) return apply(Op::kGreater, b, a);
  return apply(Op::kXor, apply(Op::kGreater, a, b), constant_group(~std::uint64_t{}, a.width));
}

}  // namespace

Group constant_group(std::uint64_t bits, std::uint8_t width) {
  Words words;
  for (unsigned i = 0; i < kWords; ++i) words[i] = width == 8 && i % 2 == 1 ? bits >> 32 : bits;
  const Value value = Graph::current().constant(words);
  return {width, {value, value}, width == 8 ? bits : words[0]};
}

Group combine(Op op, Kind kind, const Group& a, const Group& b, const Group& c) {
  if (kind == Kind::kReal) {
    if (op == Op::kAdd) op = Op::kAddReal;
    if (op == Op::kSubtract) op = Op::kSubtractReal;
    if (op == Op::kMultiply) op = Op::kMultiplyReal;
    return apply(op, as_number(a), as_number(b), as_number(c), op == Op::kRound ? kToNearest : 0);
  }
  if (op == Op::kMultiply && a.width == 8) return long_product(a, b);
  if (op == Op::kShiftRight && kind == Kind::kSigned) return signed_shift(a, b);
  return apply(op, a, b);
}

// The processor's numbers for its comparisons are those of Test.
Group compare(Test test, Kind kind, const Group& a, const Group& b) {
  return resize(kind == Kind::kReal ? apply(Op::kCompareReal, as_number(a), as_number(b), {},
                                            static_cast<std::int32_t>(test))
                                    : compare_integers(test, kind, a, b),
                Kind::kSigned, 4);
}

Group select(const Group& first, const Group& a, const Group& b) {
  const Node& test = *first.vectors[0];
  const Value value = a.vectors[0];
  const bool replaces_nan = test.op == Op::kCompareReal &&
                            test.immediate == static_cast<std::int32_t>(Test::kEqual) &&
                            test.in[0] == value && test.in[1] == value && b.known &&
                            std::isnan(std::bit_cast<float>(static_cast<std::uint32_t>(*b.known)));
  if (!replaces_nan) return apply(Op::kChoose, b, a, resize(first, Kind::kSigned, a.width));
  return {4, {Graph::current().add({Op::kChoose, 4, {b.vectors[0], value, &test}, 0, 0, value})}};
}

Group resize(const Group& value, Kind kind, std::uint8_t width) {
  if (value.width == width) return value;
  Graph& graph = Graph::current();
  const auto [low, high] = value.vectors;
  if (width == 4) return {4, {graph.add({Op::kNarrow, 4, {low, high}})}};
  const Op widen = kind == Kind::kSigned ? Op::kWidenSigned : Op::kWidenUnsigned;
  return {8,
          {graph.add({widen, 8, {low}}),
           graph.add({widen, 8, {graph.add({Op::kUpperHalf, 4, {low}})}})}};
}

}  // namespace warplab::emulator::native
