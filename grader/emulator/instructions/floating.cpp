// Approximate instructions are within their stated error, but may differ from a card's last bits.
#include <cfloat>
#include <functional>

#include "emulator/instructions/approximations.hpp"
#include "emulator/instructions/numbers.hpp"

namespace warplab::emulator {
namespace {

// A card flushes what is too small at full precision, even if it would round up to the smallest
// normal number. Computing twice the result, which has that precision, tells.
Operand flush_product(Decoder& d, const Operation& operation, std::array<Operand, 3> in,
                      Rounding rounding, const Operand& value) {
  for (unsigned i = 0; i < operation.source_count; i += 2) {
    in[i] = d.apply(traceable<float(float)>([](auto a) { return a + a; }), {in[i]});
  }
  const Operand twice = d.apply(operation, {in[0], in[1], in[2]});
  d.last().rounding = rounding;
  return d.apply(traceable<float(float, float)>([](auto a, auto doubled) {
                   return choose(abs(doubled) < 2 * FLT_MIN,
                                 bits_as<float>(bits_as<u32>(a) & 0x80000000), without_denormal(a));
                 }),
                 {value, twice});
}

// Sees to .ftz, .sat and the rounding mode around `operation`. It `scales` if doubling its first
// and third source doubles its result.
void compute_float(Decoder& d, const Operation& operation, bool slow = false, bool scales = false) {
  const Type type = d.type();
  const bool flush = d.has("ftz") && type.bytes == 4;
  d.cost = slow ? Cost::kSlow : type.bytes == 4 ? Cost::kFloat : Cost::kDouble;
  d.require(d.operand_count() == operation.source_count + 1);
  std::array<Operand, 3> in;
  for (unsigned i = 0; i < operation.source_count; ++i) {
    in[i] = d.source(i + 1, type);
    if (flush) in[i] = flush_denormal(d, in[i]);
  }
  Operand value = d.apply(operation, {in[0], in[1], in[2]});
  const Rounding rounding = d.rounding();
  d.last().rounding = rounding;
  if (flush)
    value = scales ? flush_product(d, operation, in, rounding, value) : flush_denormal(d, value);
  if (d.has("sat")) value = saturate(d, value, type);
  d.finish_with(value, type);
}

template <class Operator, bool Slow = false>
void arithmetic(Decoder& d) {
  compute_float(d, d.for_float([]<class T>(T) {
    return traceable<T(T, T)>(
        [](auto a, auto b) { return canonical_result(Operator{}(a, b), a, b); });
  }),
                Slow, Slow || std::is_same_v<Operator, std::multiplies<>>);
}

void fused_multiply_add(Decoder& d) {
  compute_float(d, d.for_float([]<class T>(T) {
    return traceable<T(T, T, T)>(
        [](auto a, auto b, auto c) { return canonical_result(fma(a, b, c), a, b, c); });
  }),
                false, true);
}

template <bool Greater>
void minimum_or_maximum(Decoder& d) {
  const bool keeps_nan = d.has("NaN");
  compute_float(d, d.for_float([&]<class T>(T) {
    if (!keeps_nan)
      return traceable<T(T, T)>([](auto a, auto b) { return extreme<Greater>(a, b); });
    return lane_by_lane([](T a, T b) {
      return std::isnan(a) || std::isnan(b) ? canonical(a + b) : extreme<Greater>(a, b);
    });
  }));
}

void approximate(Decoder& d, const Operation& operation) {
  d.require(d.has("approx") && d.type().bytes == 4);
  compute_float(d, operation, true);
}

template <float (*Function)(float)>
void approximate_by(Decoder& d) {
  approximate(d, lanewise([](float a) { return canonical(Function(a)); }));
}

float hyperbolic_tangent(float a) { return static_cast<float>(std::tanh(double{a})); }

// The .approx.ftz.f64 forms see and give only the upper half of a double.
double upper_half(double value) {
  const u64 bits = std::bit_cast<u64>(value);
  if (value != value) return std::bit_cast<double>(u64{0x7fffffff} << 32);
  return std::bit_cast<double>(bits & (std::abs(value) < DBL_MIN ? u64{1} << 63 : ~u64{} << 32));
}

void reciprocal(Decoder& d) {
  const bool rough = d.has("approx") && d.type().bytes == 8;
  compute_float(d,
                rough ? lane_by_lane([](double a) { return upper_half(1 / upper_half(a)); })
                      : d.for_float([]<class T>(T) {
                          return traceable<T(T)>([](auto a) { return canonical(1 / a); });
                        }),
                true);
}

void reciprocal_root(Decoder& d) {
  d.require(d.has("approx"));
  const bool rough = d.type().bytes == 8 && d.has("ftz");
  compute_float(
      d,
      rough ? lane_by_lane([](double a) { return upper_half(1 / std::sqrt(upper_half(a))); })
            : d.for_float([]<class T>(T) {
                return traceable<T(T)>([](auto a) { return canonical(1 / sqrt(a)); });
              }),
      true);
}

void test_class(Decoder& d) {
  enum : u32 { kNan = 1, kInfinite = 2, kZero = 4, kSubnormal = 8, kNormal = 16 };
  static constexpr u32 kAccepted[] = {
      kZero | kSubnormal | kNormal, kInfinite, ~u32{kNan}, kNan, kZero | kNormal, kSubnormal};
  const int test = d.choose({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  d.require(test >= 0);
  const Operation is_accepted = d.for_float([]<class T>(T) {
    return lane_by_lane([](T a, u32 accepted) -> bool {
      if (!std::isfinite(a)) return accepted & (std::isnan(a) ? kNan : kInfinite);
      return accepted & (a == 0 ? kZero : std::isnormal(a) ? kNormal : kSubnormal);
    });
  });
  d.finish_with(d.apply(is_accepted, {d.source(1, d.type()), d.constant(kAccepted[test])}),
                kTypeOf<bool>);
}

}  // namespace

Operand flush_denormal(Decoder& decoder, const Operand& value) {
  return decoder.apply(traceable<float(float)>([](auto a) { return without_denormal(a); }),
                       {value});
}

Operand saturate(Decoder& decoder, const Operand& value, Type type) {
  return decoder.apply(
      decoder.for_type<float, double>(
          type,
          []<class T>(T) { return traceable<T(T)>([](auto a) { return clamp_to_unit(a); }); }),
      {value});
}

void add_float_instructions(InstructionTable& table) {
  table["add"] = arithmetic<std::plus<>>;
  table["sub"] = arithmetic<std::minus<>>;
  table["mul"] = arithmetic<std::multiplies<>>;
  table["fma"] = table["mad"] = fused_multiply_add;
  table["div"] = [](Decoder& d) {
    if (d.choose({"approx", "full"}) != 0) return arithmetic<std::divides<>, true>(d);
    d.require(d.type().bytes == 4);
    compute_float(d, lanewise([](float a, float b) {
                    return canonical(std::abs(b) > 0x1p126F ? a * std::copysign(0.0F, b) : a / b);
                  }),
                  true);
  };
  table["min"] = minimum_or_maximum<false>;
  table["max"] = minimum_or_maximum<true>;
  table["neg"] = [](Decoder& d) {
    compute_float(d, d.for_float([]<class T>(T) {
      return traceable<T(T)>([](auto a) { return canonical(-a); });
    }));
  };
  table["abs"] = [](Decoder& d) {
    compute_float(d, d.for_float([]<class T>(T) {
      return traceable<T(T)>([](auto a) { return canonical(abs(a)); });
    }));
  };
  table["copysign"] = [](Decoder& d) {
    compute_float(d, d.for_float([]<class T>(T) {
      return lanewise([](T a, T b) { return std::copysign(b, a); });
    }));
  };
  table["sqrt"] = [](Decoder& d) {
    d.has("approx");
    compute_float(d, d.for_float([]<class T>(T) {
      return traceable<T(T)>([](auto a) { return canonical_result(sqrt(a), a); });
    }),
                  true);
  };
  table["rcp"] = reciprocal;
  table["rsqrt"] = reciprocal_root;
  table["sin"] = approximate_by<sine_of<0>>;
  table["cos"] = approximate_by<sine_of<1>>;
  table["lg2"] = approximate_by<logarithm_of>;
  table["ex2"] = [](Decoder& d) {
    approximate(d, traceable<float(float)>([](auto a) { return canonical(power_of_two(a)); }));
  };
  table["tanh"] = approximate_by<hyperbolic_tangent>;
  table["testp"] = test_class;
}

}  // namespace warplab::emulator
