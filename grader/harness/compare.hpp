// Compares outputs with a reference, and says what the wrong ones have in common.
#pragma once

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "harness/device.hpp"

namespace warplab {

// The largest relative error of one float operation.
inline constexpr double kFloatRounding = 0x1p-24;

struct Expected {
  Expected(double exact, double allowed_error = 0) : value(exact), tolerance(allowed_error) {}

  // NaN is never allowed.
  bool allows(double got) const { return std::abs(got - value) <= tolerance; }

  double value;
  double tolerance;
};

using Reference = std::function<Expected(std::size_t position)>;

struct Observed {
  std::string name;
  std::size_t size = 0;                // of the whole buffer
  std::vector<std::size_t> positions;  // ascending; empty when every element is here
  std::vector<double> values;
  std::vector<bool> unwritten;
  std::size_t columns = 0;  // not 0: positions are shown as rows and columns
  std::string summary;      // of the wrong elements, up to "wrong", if these are only examples
};

// Throws CaseFailure unless every value is within its tolerance. NaN never is.
void expect_observed(const Observed& observed, const Reference& reference);

template <class T>
Observed observe(std::string name, const std::vector<T>& values) {
  Observed observed{std::move(name), values.size(), {}, {values.begin(), values.end()}};
  observed.unwritten.reserve(values.size());
  for (const T& value : values) {
    observed.unwritten.push_back(value_from<std::uint32_t>(bytes_of(value)) == kPoison);
  }
  return observed;
}

template <class T>
void expect_equal(std::string name, const std::vector<T>& got, const std::vector<T>& wanted) {
  expect_observed(observe(std::move(name), got), [&](std::size_t i) { return wanted.at(i); });
}

template <class T>
void expect_values(Device& device, const Buffer<T>& buffer, const Reference& reference,
                   std::size_t columns = 0) {
  // A small result of a large call needs all of its blocks.
  if (device.scrutiny == Scrutiny::kWhatWasWritten) return;
  Observed observed = observe(buffer.name, device.read(buffer));
  observed.columns = columns;
  expect_observed(observed, reference);
}

}  // namespace warplab
