// Runs each form in instructions.inc on every pair of edge values and on seeded random ones, and
// prints a digest of its results. With a form's first word as the argument, prints each result.
#include <cmath>
#include <cstring>
#include <string>

#include "common.cuh"

constexpr int kEdges = 32;
constexpr int kCases = 2 * kEdges * kEdges;
constexpr int kMostForms = 1500;

// What an operand holds. SH is a small count; NZ32 and NZ64 are never 0, for divisors.
enum Kind { I16, I32, I64, NZ32, NZ64, SH, F16, B16, H2, B2, F32, F64, kKinds };

#define REG_I16(x) "h"((unsigned short)(x))
#define REG_I32(x) "r"((unsigned)(x))
#define REG_I64(x) "l"(x)
#define OUT_I16 "=h"(narrow)
#define OUT_I32 "=r"(word)
#define OUT_I64 "=l"(wide)
#define AS_I16(what) what##I16
#define AS_I32(what) what##I32
#define AS_I64(what) what##I64
#define AS_NZ32 AS_I32
#define AS_NZ64 AS_I64
#define AS_SH AS_I32
#define AS_F16 AS_I16
#define AS_B16 AS_I16
#define AS_H2 AS_I32
#define AS_B2 AS_I32
#define AS_F32 AS_I32
#define AS_F64 AS_I64
#define INPUT(kind, operand) AS_##kind(REG_)(in[(3 * kind + operand) * kCases])

#define FORM(d, a, b, c, text)                                 \
  {                                                            \
    unsigned short narrow = 0;                                 \
    unsigned word = 0;                                         \
    uint64_t wide = 0;                                         \
    asm volatile("{ .reg .pred p, q; .reg .b32 t; " text "; }" \
                 : AS_##d(OUT_)                                \
                 : INPUT(a, 0), INPUT(b, 1), INPUT(c, 2));     \
    *out = narrow | word | wide;                               \
    out += kCases;                                             \
  }

__global__ void execute(const uint64_t* in, uint64_t* out) {
  in += global_index();
  out += global_index();
#include "instructions.inc"
}

// Apart, because ptxas 13.0 gives these wrong results in a kernel that has sqrt.rp.f64.
__global__ void execute_set_forms(const uint64_t* in, uint64_t* out) {
  in += global_index();
  out += global_index();
#include "set_forms.inc"
}
#undef FORM

uint64_t integer_value(int bits, int edge) {
  const uint64_t top = 1ULL << (bits - 1), half = 1ULL << (bits / 2);
  const uint64_t edges[kEdges / 2] = {0,   1,   2,    3,        7,        31,      32,  127,
                                      128, 255, half, half - 1, 0x800000, top - 1, top, 0x1000001};
  if (edge < 0) return next_random() >> (64 - bits) >> (next_random() % 2 * next_random() % bits);
  return (edge % 2 == 0 ? edges[edge / 2] : ~edges[edge / 2]) & (2 * top - 1);
}

uint64_t float_value(int exponent_bits, int fraction_bits, int edge) {
  const uint64_t unit = 1ULL << fraction_bits, infinity = ((1ULL << exponent_bits) - 1) * unit;
  const uint64_t one = (infinity >> 1) & ~(unit - 1), sign = unit << exponent_bits;
  const auto power = [&](int exponent) { return std::min(one + exponent * unit, infinity - unit); };
  const uint64_t edges[kEdges / 2] = {0,
                                      1,
                                      unit - 1,
                                      unit,
                                      one,
                                      one + 1,
                                      one - 1,
                                      one - unit,
                                      one + unit / 2,
                                      one + unit + unit / 4,
                                      power(16) - 1,
                                      power(31),
                                      power(63),
                                      infinity - 1,
                                      infinity,
                                      infinity + unit / 2};
  if (edge >= 0) return edges[edge / 2] | (edge % 2 * sign);
  const uint64_t bits = next_random() & (2 * sign - 1);
  // Mostly of like size, where sums round.
  return next_random() % 4 == 0 ? bits
                                : (bits & ~infinity) | (one - 3 * unit + next_random() % 12 * unit);
}

// `edge` is negative for a random value.
uint64_t value_of(int kind, int edge) {
  switch (kind) {
    case I16:
      return integer_value(16, edge);
    case I32:
      return integer_value(32, edge);
    case I64:
      return integer_value(64, edge);
    case NZ32:
      return std::max<uint64_t>(integer_value(32, edge), 1);
    case NZ64:
      return std::max<uint64_t>(integer_value(64, edge), 1);
    case SH:
      return edge < 0    ? next_random() % 70
             : edge < 24 ? edge * 8 / 3 + edge % 3 / 2
                         : 31 + edge % 8 * 31;
    case F16:
      return float_value(5, 10, edge);
    case B16:
      return float_value(8, 7, edge);
    case H2:
    case B2: {
      const uint64_t low = value_of(kind == H2 ? F16 : B16, edge);
      return low | value_of(kind == H2 ? F16 : B16, -1) << 16;
    }
    case F32:
      return float_value(8, 23, edge);
    default:
      return float_value(11, 52, edge);
  }
}

int main(int argc, char** argv) {
  std::vector<uint64_t> inputs;
  for (int column = 0; column < 3 * kKinds; ++column) {
    for (int i = 0; i < kCases; ++i) {
      const int edges[] = {i % kEdges, i / kEdges, (i * 7 + i / kEdges * 3) % kEdges};
      inputs.push_back(value_of(column / 3, i < kEdges * kEdges ? edges[column % 3] : -1));
    }
  }
  Array<uint64_t> in(inputs), out(kMostForms * kCases);
  execute<<<kCases / 128, 128>>>(in, out);
  std::vector<uint64_t> results = out.download();

  uint64_t* result = results.data();
  const auto report = [&](Kind d, Kind a, Kind b, Kind c, const std::string& text) {
    for (int i = 0; i < kCases; ++i) {
      // Which NaN comes out of double arithmetic is up to the card.
      if (d == F64 && (result[i] << 1) > (0x7ffULL << 53)) result[i] = ~0ULL;
      if (argc < 2 || !text.starts_with(argv[1])) continue;
      std::printf("%s: %lx %lx %lx -> %lx\n", text.c_str(), inputs[3 * a * kCases + i],
                  inputs[(3 * b + 1) * kCases + i], inputs[(3 * c + 2) * kCases + i], result[i]);
    }
    if (argc < 2) std::printf("%08llx %s\n", digest(result, kCases * 8) >> 32, text.c_str());
    result += kCases;
  };
#define FORM(d, a, b, c, text) report(d, a, b, c, text);
#include "instructions.inc"
  execute_set_forms<<<kCases / 128, 128>>>(in, out);
  results = out.download();
  result = results.data();
#include "set_forms.inc"
}
