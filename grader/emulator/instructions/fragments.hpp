// How the tensor cores spread a matrix over a warp's registers, as the PTX manual lays it out for
// mma. It leaves wmma's layout open; that of the sums is as on a card.
#pragma once

#include <algorithm>

#include "emulator/program/lanes.hpp"

namespace warplab::emulator {

struct Cell {
  unsigned row;
  unsigned column;
};

// Each eight rows lie across the warp, four lanes to a row. A lane has `run` neighbours in that
// row. Its next ones are eight rows down, and after the last rows they are further right.
struct FragmentLayout {
  unsigned rows;
  unsigned columns;
  unsigned run;
  bool goes_right_first = false;

  constexpr unsigned elements_a_lane() const { return rows * columns / kLanes; }
  constexpr Cell cell_of(unsigned lane, unsigned element) const {
    const unsigned tile = element / run;
    const unsigned down = rows / 8;
    const unsigned across = columns / (4 * run);
    return {
        lane / 4 + 8 * (goes_right_first ? tile / across : tile % down),
        (lane % 4 + 4 * (goes_right_first ? tile % across : tile / down)) * run + element % run};
  }
};

// Of the product of an m × k and a k × n matrix. B is described transposed.
struct ProductShape {
  unsigned m;
  unsigned n;
  unsigned k;

  bool operator==(const ProductShape&) const = default;

  constexpr FragmentLayout of_a(unsigned bytes) const { return {m, k, bytes < 4 ? 4 / bytes : 1}; }
  constexpr FragmentLayout of_b(unsigned bytes) const {
    return {n, k, bytes < 4 ? 4 / bytes : 1, true};
  }
  // A card multiplies wide matrices as tall ones.
  constexpr bool has_transposed_sums() const { return m < n; }
  constexpr FragmentLayout of_sums() const { return {std::max(m, n), std::min(m, n), 2}; }
};

}  // namespace warplab::emulator
