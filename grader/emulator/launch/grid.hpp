// Decides which block runs when.
#pragma once

#include <cstdint>

#include "emulator/launch/helpers.hpp"

namespace warplab::emulator {

class GridRunner {
 public:
  LaunchResult run(const Grid& grid);

 private:
  // Returns how many blocks ran.
  std::uint64_t run_blocks();

  ObservedCore first_;  // runs the first blocks, and all that must run in order
  Helpers helpers_;
};

}  // namespace warplab::emulator
