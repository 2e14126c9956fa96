// mma and wmma.mma. Products are added in order, in the accumulator's precision or a float's. A
// card adds with a few more bits, so the last bits of a sum can differ.
#include <algorithm>
#include <cstring>

#include "emulator/execution/core.hpp"
#include "emulator/instructions/numbers.hpp"
#include "emulator/instructions/tensor.hpp"

namespace warplab::emulator {
namespace {

// Places in Core::staged.
constexpr unsigned kFirstOfA = 0;
constexpr unsigned kFirstOfB = 8;
constexpr unsigned kFirstProduct = 16;

struct Half {
  u16 bits;
  float number() const { return from_half(bits); }
};
struct Bfloat {
  u16 bits;
  float number() const { return from_bfloat(bits); }
};
struct TensorFloat {
  u32 bits;
  float number() const { return std::bit_cast<float>(bits & 0xffff'e000); }
};
template <class Stored, class Number>
struct Plain {
  Stored value;
  Number number() const { return value; }
};

// As rows × columns numbers, row after row.
template <class Element, FragmentLayout Layout>
auto read_fragment(const Core& core, unsigned first) {
  using Number = decltype(Element{}.number());
  constexpr unsigned kRow = 4 * Layout.run;
  std::array<Number, Layout.rows * Layout.columns> matrix;
  for (unsigned i = 0; i < Layout.elements_a_lane(); i += Layout.run) {
    const auto* elements =
        reinterpret_cast<const Element*>(core.staged[first + i / Layout.run].data());
    std::array<Number, 8 * kRow> tile;
    for (unsigned j = 0; j < tile.size(); ++j) tile[j] = elements[j].number();
    const auto [top, left] = Layout.cell_of(0, i);
    for (unsigned row = 0; row < 8; ++row)
      std::copy_n(&tile[row * kRow], kRow, &matrix[(top + row) * Layout.columns + left]);
  }
  return matrix;
}

template <class Element, ProductShape Shape>
void multiply(Warp& warp, const Instruction&) {
  using Number = decltype(Element{}.number());
  constexpr auto kSums = Shape.of_sums();
  Core& core = *warp.core;
  const auto a = read_fragment<Element, Shape.of_a(sizeof(Element))>(core, kFirstOfA);
  const auto transposed = read_fragment<Element, Shape.of_b(sizeof(Element))>(core, kFirstOfB);
  std::array<std::array<Number, Shape.n>, Shape.k> b;
  for (unsigned k = 0; k < Shape.k; ++k) {
    for (unsigned column = 0; column < Shape.n; ++column)
      b[k][column] = transposed[column * Shape.k + k];
  }
  std::array<std::array<Number, Shape.n>, Shape.m> sums;
  for (unsigned row = 0; row < Shape.m; ++row) {
#pragma GCC unroll 4
    for (unsigned left = 0; left < Shape.n; left += 8) {
      for (unsigned column = left; column < left + 8; ++column) {
        Number sum = 0;
#pragma GCC unroll 32
        for (unsigned k = 0; k < Shape.k; ++k) sum += a[row * Shape.k + k] * b[k][column];
        sums[row][column] = sum;
      }
    }
  }
  for (unsigned i = 0; i < kSums.elements_a_lane(); ++i) {
    auto* products = reinterpret_cast<Number*>(core.staged[kFirstProduct + i].data());
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      const auto [row, column] = kSums.cell_of(lane, i);
      products[lane] = Shape.has_transposed_sums() ? sums[column][row] : sums[row][column];
    }
  }
  warp.block->work += Shape.m * Shape.n * Shape.k / kLanes;
}

template <class Element, ProductShape... Shapes>
Handler multiplier(const ProductShape& shape) {
  Handler found = nullptr;
  ((found = shape == Shapes ? vectorized<multiply<Element, Shapes>>() : found), ...);
  return found;
}

template <class Element>
Handler multiplier_of_shorts(const ProductShape& shape) {
  return multiplier<Element, {16, 16, 16}, {32, 8, 16}, {8, 32, 16}, {16, 8, 16}, {16, 8, 8}>(
      shape);
}

template <class Element>
Handler multiplier_of_bytes(const ProductShape& shape) {
  return multiplier<Element, {16, 16, 16}, {32, 8, 16}, {8, 32, 16}, {16, 8, 32}, {16, 8, 16},
                    {8, 8, 16}>(shape);
}

// Null for what the emulator lacks. Floats are tf32.
Handler multiplier_for(Type element, const ProductShape& shape) {
  if (element.kind == Type::kHalf) return multiplier_of_shorts<Half>(shape);
  if (element.kind == Type::kBfloat) return multiplier_of_shorts<Bfloat>(shape);
  if (element == kTypeOf<s8>) return multiplier_of_bytes<Plain<s8, s32>>(shape);
  if (element == kTypeOf<u8>) return multiplier_of_bytes<Plain<u8, s32>>(shape);
  if (element == kTypeOf<double>) return multiplier<Plain<double, double>, {8, 8, 4}>(shape);
  return multiplier<TensorFloat, {16, 16, 8}, {16, 8, 8}, {16, 8, 4}>(shape);
}

void stage_fragment(Decoder& d, const ptx::Value& fragment, unsigned first, FragmentLayout layout,
                    Type element) {
  const unsigned count = layout.elements_a_lane() / layout.run;
  d.require(fragment.items.size() >= count);
  std::vector<Operand> values(count);
  for (unsigned i = 0; i < count; ++i)
    values[i] = d.source(fragment.items[i], element.bytes == 8 ? kTypeOf<double> : kTypeOf<u32>);
  stage(d, first, values);
}

Operand sum_of(Decoder& d, Type type, bool saturates, const Operand& a, const Operand& b) {
  if (type == kTypeOf<double>)
    return d.apply(lanewise([](double x, double y) { return x + y; }), {a, b});
  if (!type.is_integer())
    return d.apply(lanewise([](float x, float y) { return canonical(x + y); }), {a, b});
  return d.apply(saturates ? saturating_sum() : wrapping_sum(type), {a, b});
}

void put_staged(Warp& warp, const Instruction& instruction) {
  for (unsigned i = 0; i < instruction.in.size() && instruction.in[i]; ++i) {
    std::copy_n(warp.at<Row>(instruction.in[i]), instruction.in[i].bytes / 4,
                warp.core->staged[instruction.immediate + i].begin());
  }
}

void get_staged(Warp& warp, const Instruction& instruction) {
  for (unsigned i = 0; i < instruction.out.size() && instruction.out[i]; ++i)
    commit(warp, instruction.out[i], warp.core->staged[instruction.immediate + i].data());
}

}  // namespace

ProductShape product_shape(Decoder& d) {
  static constexpr ProductShape kShapes[] = {{16, 16, 16}, {32, 8, 16}, {8, 32, 16}, {16, 16, 8},
                                             {16, 8, 32},  {16, 8, 16}, {16, 8, 8},  {16, 8, 4},
                                             {8, 8, 16},   {8, 8, 4}};
  const int name = d.choose({"m16n16k16", "m32n8k16", "m8n32k16", "m16n16k8", "m16n8k32",
                             "m16n8k16", "m16n8k8", "m16n8k4", "m8n8k16", "m8n8k4"});
  d.require(name >= 0);
  return kShapes[name];
}

void stage(Decoder& d, unsigned first, std::span<const Operand> values) {
  for (unsigned done = 0; done < values.size(); done += 4) {
    Instruction& instruction = d.emit(vectorized<put_staged>(), {}, {}, Flow::kNone);
    instruction.immediate = first + done;
    std::copy_n(&values[done], std::min<std::size_t>(4, values.size() - done),
                instruction.in.begin());
  }
}

std::vector<Operand> unstage(Decoder& d, unsigned first, unsigned count, unsigned bytes) {
  std::vector<Operand> values;
  for (unsigned i = 0; i < count; ++i) {
    if (i % 4 == 0) d.emit(get_staged, {}, {}, Flow::kNone).immediate = first + i;
    d.last().out[i % 4] = values.emplace_back(d.builder.new_register(bytes));
  }
  return values;
}

// The accumulator is added by ordinary instructions, so one that was never set is found.
void decode_product(Decoder& d) {
  const ProductShape shape = product_shape(d);
  // How the matrices lay in memory no longer matters.
  d.require(d.choose({"row", "col"}) >= 0 && d.choose({"row", "col"}) >= 0);
  d.has("rn");
  const bool saturates = d.has("satfinite");
  // The types are those of D, A, B and C. wmma leaves out halves in the middle.
  const bool names_all = d.type_count() == 4;
  const Type element = names_all                        ? d.type(1)
                       : d.has("tf32") && d.has("tf32") ? kTypeOf<float>
                                                        : Type{Type::kHalf, 2};
  const Type to = d.type(0);
  const Type from = d.type(d.type_count() - 1);
  const Handler handler = multiplier_for(element, shape);
  const unsigned count = shape.of_sums().elements_a_lane();
  const std::vector<ptx::Value>& results = d.operand(0).items;
  const std::vector<ptx::Value>& starts = d.operand(3).items;
  d.require(handler != nullptr && (!names_all || d.type(2) == element) &&
            (!saturates || to.is_integer()) && (to.bytes == 8) == (element.bytes == 8) &&
            (from.bytes == 8) == (element.bytes == 8) &&
            results.size() == (to.is_half() ? count / 2 : count) &&
            starts.size() == (from.is_half() ? count / 2 : count));

  emit_warp_meeting(d, false);
  stage_fragment(d, d.operand(1), kFirstOfA, shape.of_a(element.bytes), element);
  stage_fragment(d, d.operand(2), kFirstOfB, shape.of_b(element.bytes), element);
  d.emit(handler, {}, {}, Flow::kNone);
  std::vector<Operand> sums = unstage(d, kFirstProduct, count, to.bytes);
  for (unsigned i = 0; i < count; ++i) {
    const Operand start =
        from.is_half()
            ? d.apply(
                  lanewise([](u32 pair, u32 shift) { return Half(pair >> shift % 32).number(); }),
                  {d.source(starts[i / 2], kTypeOf<u32>), d.constant(16 * (i % 2))})
            : d.source(starts[i], from);
    sums[i] = sum_of(d, to, saturates, start, sums[i]);
  }
  const Operation to_pair = lane_by_lane([](float low, float high) {
    return to_16_bits(low, Type::kHalf) | u32{to_16_bits(high, Type::kHalf)} << 16;
  });
  for (unsigned i = 0; i < results.size(); ++i) {
    d.copy(d.result(results[i], to),
           to.is_half() ? d.apply(to_pair, {sums[2 * i], sums[2 * i + 1]}) : sums[i]);
  }
  d.cost = Cost::kFloat;
}

}  // namespace warplab::emulator
