// How a request's addresses lie relative to each other. An instruction mostly has the same shape
// every time it runs, so what follows from the shape is worked out only when that changes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "emulator/memory/address_space.hpp"
#include "emulator/program/lanes.hpp"

namespace warplab::emulator {

struct alignas(64) Shape {
  Lanes<std::int64_t> steps;  // from the first active lane's address to each lane's
  Lanes<std::uint32_t> short_steps;
  std::int64_t lowest;
  std::int64_t highest;
  LaneMask follows;  // lanes whose bytes come right after those of the lane before
  LaneMask repeats;  // lanes with the same address as the lane before
  bool aligned;
  bool known = false;
  std::uint64_t version = 0;  // changes whenever the shape does

  // `bases` are the values of the address register.
  template <class Base>
  bool is_of(const Base* bases, Base first) const {
    Base difference = 0;
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      difference |= (bases[lane] - first) ^
                    static_cast<Base>(sizeof(Base) == 4 ? short_steps[lane] : steps[lane]);
    }
    return difference == 0;
  }

  template <class Base>
  void match(const Base* bases, Base first, unsigned width) {
    if (known && is_of(bases, first)) return;
#pragma GCC ivdep
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      steps[lane] = static_cast<std::make_signed_t<Base>>(bases[lane] - first);
      short_steps[lane] = static_cast<std::uint32_t>(bases[lane] - first);
    }
    derive(width);
  }

 private:
  void derive(unsigned width) {
    std::int64_t low = 0;
    std::int64_t high = 0;
    std::int64_t all_bits = 0;
    for (const std::int64_t step : steps) {
      low = step < low ? step : low;
      high = step > high ? step : high;
      all_bits |= step;
    }
    std::array<Address, kLanes + 1> shifted{};
    std::copy(steps.begin(), steps.end(), shifted.begin() + 1);
    follows = lanes_where([&](unsigned lane) { return steps[lane] - shifted[lane] == width; });
    repeats = lanes_where([&](unsigned lane) { return steps[lane] - shifted[lane] == 0; });
    lowest = low;
    highest = high;
    aligned = (all_bits & (width - 1)) == 0;
    known = true;
    ++version;
  }
};

}  // namespace warplab::emulator
