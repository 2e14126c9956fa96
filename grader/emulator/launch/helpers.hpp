// Runs blocks on all cores, on the bet that they are independent.
//
// A launch's result is always that of running its blocks in order on one core. If blocks on
// different cores turn out to touch the same word, or one waits, prints or has a finding, all their
// writes are undone and the bet is off.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "emulator/launch/observed_core.hpp"

namespace warplab::emulator {

// WARPLAB_EMULATOR_THREADS, or else those of the machine.
unsigned allowed_cores();

class Helpers {
 public:
  Helpers();

  // `first` has run `done` blocks, with `work` in all.
  bool are_worthwhile(const Core& first, std::uint64_t done, std::uint64_t work) const;
  // Runs the other blocks and adds their counts to the first core's, or else changes nothing.
  bool try_to_finish(ObservedCore& first, std::uint64_t done);

 private:
  enum Outcome : std::uint8_t { kFinished, kLearned, kFailed };
  Outcome attempt(ObservedCore& first, std::uint64_t done);

  unsigned cores_;
  std::vector<std::unique_ptr<ObservedCore>> helpers_;
};

}  // namespace warplab::emulator
