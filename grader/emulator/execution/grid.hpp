// Decides which block runs when, and on which core.
//
// A launch's result is always that of running its blocks in order on one core. Other cores are only
// a shortcut: if blocks on different cores turn out to touch the same word, or one has something to
// report, their writes are undone and the blocks run again in order.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "emulator/execution/worker.hpp"

namespace warplab::emulator {

class GridRunner {
 public:
  GridRunner();
  LaunchResult run(const Job& job);

 private:
  std::uint64_t run_in_order(const Job& job, std::uint64_t blocks);
  bool try_on_all_cores(const Job& job, std::uint64_t first, std::uint64_t end);
  bool workers_collided() const;

  Worker main_;
  unsigned cores_;
  std::vector<std::unique_ptr<Worker>> helpers_;
};

}  // namespace warplab::emulator
