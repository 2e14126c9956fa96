// One comparison of `warplab bench`.
#pragma once

#include <string>
#include <vector>

#include "toolchain/backend.hpp"

namespace warplab {

// Both values come from the same run. The ratio says how many times better ours is.
struct BenchmarkRow {
  std::string what;  // "emulator, tree sum of 2^20"
  std::string peer;  // "Oclgrind"
  std::string unit;  // of both values, where less is better: "s", "MB"
  double ours = 0;
  double theirs = 0;
  double target = 0;    // the least ratio wanted; 0 for none
  std::string skipped;  // not empty: why nothing was measured

  double ratio() const { return theirs / ours; }
};

using BenchmarkRows = std::vector<BenchmarkRow>;

BenchmarkRows solution_rows(const Backend& backend);
BenchmarkRows verdict_rows(const Backend& backend);
BenchmarkRows emulator_rows();
BenchmarkRows heavy_rows();
BenchmarkRows classroom_rows(const Backend& backend);

}  // namespace warplab
