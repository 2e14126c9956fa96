// Numbers that add to a Graph instead of computing. A function that is written with operators and
// the functions below works on plain numbers and on these, so its meaning stands once.
#pragma once

#include <bit>
#include <cmath>
#include <functional>
#include <type_traits>

#include "emulator/native/graph.hpp"

namespace warplab::emulator {

template <class T>
concept Plain = std::is_arithmetic_v<T>;

template <Plain T>
constexpr T choose(bool first, T a, std::type_identity_t<T> b) {
  return first ? a : b;
}
template <class To>
constexpr To convert(Plain auto value) {
  return static_cast<To>(value);
}
template <class To>
constexpr To bits_as(Plain auto value) {
  return std::bit_cast<To>(value);
}
using std::abs;
using std::fma;
using std::rint;
using std::sqrt;

namespace native {

// Eight lanes' values, of any type. A bool is a word with all bits alike.
struct Group {
  std::uint8_t width = 4;
  std::array<Value, 2> vectors{};
  std::optional<std::uint64_t> known;  // the bits, if they are a constant for all lanes

  bool operator==(const Group&) const = default;
};

enum class Kind : std::uint8_t { kUnsigned, kSigned, kReal };
enum class Test : std::uint8_t { kEqual, kLess, kLessOrEqual };

Group constant_group(std::uint64_t bits, std::uint8_t width);
// `op` is that of unsigned integers where there is one.
Group combine(Op op, Kind kind, const Group& a, const Group& b = {}, const Group& c = {});
Group compare(Test test, Kind kind, const Group& a, const Group& b);
Group select(const Group& first, const Group& a, const Group& b);
Group resize(const Group& value, Kind kind, std::uint8_t width);

template <class T>
class Traced {
 public:
  static constexpr bool kIsBool = std::is_same_v<T, bool>;
  static constexpr std::uint8_t kWidth = sizeof(T) == 8 ? 8 : 4;
  static constexpr Kind kKind = std::is_floating_point_v<T> ? Kind::kReal
                                : std::is_signed_v<T>       ? Kind::kSigned
                                                            : Kind::kUnsigned;
  using Bits = std::conditional_t<kWidth == 8, std::uint64_t, std::uint32_t>;

  explicit Traced(const Group& lanes) : lanes(lanes) {}
  [[gnu::noinline]] Traced(T value) : lanes(constant_group(bits_of(value), kWidth)) {}

  bool is_known() const { return lanes.known.has_value(); }
  T known() const {
    const auto bits = static_cast<Bits>(lanes.known.value_or(0));
    if constexpr (kIsBool)
      return bits != 0;
    else
      return std::bit_cast<T>(bits);
  }

#define WARPLAB_TRACE(symbol, op)                                                     \
  [[gnu::noinline]] friend Traced operator symbol(const Traced& a, const Traced& b) { \
    if (a.is_known() && b.is_known()) return T(a.known() symbol b.known());           \
    return Traced(combine(Op::op, kKind, a.lanes, b.lanes));                          \
  }
  WARPLAB_TRACE(+, kAdd)
  WARPLAB_TRACE(-, kSubtract)
  WARPLAB_TRACE(*, kMultiply)
  WARPLAB_TRACE(/, kDivideReal)
  WARPLAB_TRACE(&, kAnd)
  WARPLAB_TRACE(|, kOr)
  WARPLAB_TRACE(^, kXor)
  WARPLAB_TRACE(<<, kShiftLeft)
  WARPLAB_TRACE(>>, kShiftRight)
#undef WARPLAB_TRACE

  Traced operator!() const { return *this ^ true; }
  Traced operator~() const { return *this ^ ~T{}; }
  Traced operator-() const {
    if constexpr (kKind == Kind::kReal)
      return Traced(combine(Op::kXor, kKind, lanes, Traced(-T{}).lanes));
    else
      return T{} - *this;
  }

  friend Traced<bool> operator==(const Traced& a, const Traced& b) {
    return tested<Test::kEqual, std::equal_to<>>(a, b);
  }
  friend Traced<bool> operator<(const Traced& a, const Traced& b) {
    return tested<Test::kLess, std::less<>>(a, b);
  }
  friend Traced<bool> operator<=(const Traced& a, const Traced& b) {
    return tested<Test::kLessOrEqual, std::less_equal<>>(a, b);
  }
  friend auto operator!=(const Traced& a, const Traced& b) { return !(a == b); }
  friend auto operator>(const Traced& a, const Traced& b) { return b < a; }
  friend auto operator>=(const Traced& a, const Traced& b) { return b <= a; }

  friend Traced abs(const Traced& a) {
    return Traced(combine(Op::kAnd, kKind, a.lanes, constant_group(~Bits{} >> 1, kWidth)));
  }
  friend Traced fma(const Traced& a, const Traced& b, const Traced& c) {
    return Traced(combine(Op::kMultiplyAdd, kKind, a.lanes, b.lanes, c.lanes));
  }
  friend Traced rint(const Traced& a) { return Traced(combine(Op::kRound, kKind, a.lanes)); }
  friend Traced sqrt(const Traced& a) { return Traced(combine(Op::kSquareRoot, kKind, a.lanes)); }

  Group lanes;

 private:
  static Bits bits_of(T value) {
    if constexpr (kIsBool)
      return value ? ~Bits{} : 0;
    else
      return std::bit_cast<Bits>(value);
  }
  template <Test Which, class Function>
  [[gnu::noinline]] static Traced<bool> tested(const Traced& a, const Traced& b) {
    if (a.is_known() && b.is_known()) return Function{}(a.known(), b.known());
    return Traced<bool>(compare(Which, kKind, a.lanes, b.lanes));
  }
};

}  // namespace native

using native::Traced;

template <class T>
[[gnu::noinline]] Traced<T> choose(const Traced<bool>& first, const Traced<T>& a,
                                   const std::type_identity_t<Traced<T>>& b) {
  if (first.is_known()) return first.known() ? a : b;
  return Traced<T>(select(first.lanes, a.lanes, b.lanes));
}
template <Plain T>
Traced<T> choose(const Traced<bool>& first, T a, const std::type_identity_t<Traced<T>>& b) {
  return choose(first, Traced<T>(a), b);
}

template <class To, class From>
Traced<To> bits_as(const Traced<From>& value) {
  static_assert(sizeof(To) == sizeof(From));
  return Traced<To>(value.lanes);
}

// Between integers, from bools, and between ints and floats.
template <class To, class From>
[[gnu::noinline]] Traced<To> convert(const Traced<From>& value) {
  using native::Kind;
  using native::Op;
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else {
    if (value.is_known()) return static_cast<To>(value.known());
    if constexpr (std::is_same_v<From, bool>) {
      return Traced<To>(resize(value.lanes, Kind::kSigned, sizeof(To))) & 1;
    } else if constexpr (std::is_integral_v<From> && std::is_integral_v<To>) {
      return Traced<To>(resize(value.lanes, Traced<From>::kKind, sizeof(To)));
    } else {
      static_assert(sizeof(To) + sizeof(From) == 8 && std::is_signed_v<To> &&
                    std::is_signed_v<From>);
      return Traced<To>(combine(std::is_integral_v<To> ? Op::kToInteger : Op::kToFloat,
                                Traced<From>::kKind, value.lanes));
    }
  }
}

// False for a NaN.
auto is_number(const auto& value) { return std::equal_to<>{}(value, value); }

// T for a T or a Traced<T>.
template <class T>
struct PlainOf : std::type_identity<T> {};
template <class T>
struct PlainOf<Traced<T>> : std::type_identity<T> {};
template <class T>
using PlainType = PlainOf<T>::type;

}  // namespace warplab::emulator
