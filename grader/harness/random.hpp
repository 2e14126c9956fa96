// Seeded inputs that are the same with every standard library.
#pragma once

#include <vector>

#include "worker/pattern.hpp"

namespace warplab {

class Random {
 public:
  explicit Random(std::uint64_t seed = 0) : seed_(seed) {}

  std::uint64_t bits() { return scramble(seed_, ++drawn_); }

  // From `least` to `most`, both included.
  std::uint64_t between(std::uint64_t least, std::uint64_t most) {
    return least + bits() % (most - least + 1);
  }

  template <class T = float>
  std::vector<T> values(std::size_t count, Pattern pattern = Pattern::kUniform) {
    const std::uint64_t seed = bits();
    std::vector<T> drawn(count);
    for (std::size_t i = 0; i < count; ++i) drawn[i] = pattern_value<T>(pattern, seed, i);
    return drawn;
  }

  std::vector<int> integers(std::size_t count) {
    std::vector<int> drawn(count);
    for (int& value : drawn) value = static_cast<int>(between(1, 9'999));
    return drawn;
  }

 private:
  std::uint64_t seed_;
  std::uint64_t drawn_ = 0;
};

}  // namespace warplab
