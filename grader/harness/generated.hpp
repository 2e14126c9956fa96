// An input of any size, whose values are known without reading them back.
#pragma once

#include <array>
#include <bit>
#include <memory>

#include "harness/steps.hpp"

namespace warplab {

// A T is one Number, or a struct of several. Each timed call gets new values, and every copy of
// this sees them.
template <class T, class Number = T>
struct Generated : Buffer<T> {
  static_assert(std::is_arithmetic_v<Number> && sizeof(T) % sizeof(Number) == 0,
                "name the type of the struct's members too: generated<float4, float>");

  T operator[](std::size_t position) const {
    std::array<Number, sizeof(T) / sizeof(Number)> numbers;
    for (std::size_t i = 0; i < numbers.size(); ++i)
      numbers[i] =
          pattern_value<Number>(filling->pattern, filling->seed, position * numbers.size() + i);
    return std::bit_cast<T>(numbers);
  }

  std::vector<T> values() const {
    std::vector<T> all(this->size);
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = (*this)[i];
    return all;
  }

  std::shared_ptr<const Filling> filling;
};

}  // namespace warplab
