// Decides which block runs when.
#pragma once

#include <cstdint>

#include "emulator/execution/helpers.hpp"
#include "emulator/execution/worker.hpp"

namespace warplab::emulator {

class GridRunner {
 public:
  LaunchResult run(const Job& job);

 private:
  // Returns how many blocks ran.
  std::uint64_t run_blocks();

  Worker pilot_;
  Helpers helpers_;
};

}  // namespace warplab::emulator
