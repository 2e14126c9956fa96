// Compares elements of any type with a reference, and says what the wrong ones have in common.
#pragma once

#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "worker/bytes.hpp"

namespace warplab {

// The largest relative error of one float operation.
inline constexpr double kFloatRounding = 0x1p-24;

// A value that rounding may have changed.
struct Expected {
  Expected(double exact = 0, double allowed_error = 0) : value(exact), tolerance(allowed_error) {}

  double value;
  double tolerance;
};

template <class T>
concept Numeric = std::is_constructible_v<double, T>;

// NaN never is. A struct with no == is compared by its bytes.
template <class T, class Wanted>
bool is_right(const T& got, const Wanted& wanted) {
  if constexpr (std::is_same_v<Wanted, Expected>) {
    return std::abs(static_cast<double>(got) - wanted.value) <= wanted.tolerance;
  } else if constexpr (std::is_integral_v<T> && std::is_integral_v<Wanted>) {
    return got == static_cast<T>(wanted);
  } else if constexpr (Numeric<T>) {
    return static_cast<double>(got) == static_cast<double>(wanted);
  } else if constexpr (std::equality_comparable<T>) {
    return got == wanted;
  } else {
    return bytes_of(got) == bytes_of<T>(wanted);
  }
}

std::string real_text(double value, bool is_float);
std::string bytes_text(std::string_view bytes);

// As an element of type T.
template <class T, class Value>
std::string value_text(const Value& value) {
  if constexpr (std::is_same_v<Value, Expected>) {
    return value_text<T>(value.value);
  } else if constexpr (std::is_integral_v<T>) {
    return std::to_string(static_cast<T>(value));
  } else if constexpr (Numeric<T>) {
    return real_text(static_cast<double>(value), sizeof(T) <= sizeof(float));
  } else {
    return bytes_text(bytes_of(value));
  }
}

// The wrong elements among those seen so far, in the order of their positions.
struct Mismatches {
  static constexpr std::size_t kExamples = 3;
  struct Example {
    std::size_t position;
    std::string expected;
    std::string got;  // empty if it was never written
  };

  template <class T, class Wanted>
  void look_at(std::size_t position, const T& got, const Wanted& wanted) {
    ++seen;
    if (is_right(got, wanted)) [[likely]]
      return;
    const bool is_written = !is_poison(bytes_of(got), position);
    if (count++ == 0) right_at_first = seen - 1;
    has_written |= is_written;
    if (examples.size() < kExamples)
      examples.push_back({position, value_text<T>(wanted), is_written ? value_text<T>(got) : ""});
  }
  void append(const Mismatches& later);
  // Throws CaseFailure if there are any. With `columns`, positions are shown as rows and columns.
  void expect_none(const std::string& name, std::size_t size, std::size_t columns = 0) const;

  static bool is_poison(std::string_view element, std::size_t position);

  std::size_t seen = 0;
  std::size_t count = 0;
  std::size_t right_at_first = 0;
  bool has_written = false;  // one of them is wrong, and not just left out
  std::vector<Example> examples;
};

template <class T>
void expect_equal(const std::string& name, const std::vector<T>& got,
                  const std::vector<T>& wanted) {
  Mismatches found;
  for (std::size_t i = 0; i < got.size(); ++i) found.look_at(i, got[i], wanted.at(i));
  found.expect_none(name, got.size());
}

}  // namespace warplab
