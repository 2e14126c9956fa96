// Results made by hand.
#pragma once

#include "grading/result.hpp"

namespace warplab {

inline constexpr const char* kSamplePath = "04_coalescing/transpose.cu";

inline TaskResult sample_result(Status status) {
  return {.lab = "04_coalescing",
          .task = "transpose",
          .title = "Transposing",
          .status = status,
          .correct = status == Status::kPassed,
          .points = status == Status::kPassed ? 45 : 0,
          .max_points = 60,
          .sources = {{kSamplePath, "", "// first\r\nout[c] = in[r];\r\n  tile[x][y] = 0;\r\n"}}};
}

inline Speed sample_speed(const std::string& basis) {
  return {.basis = basis,
          .speedup = 4,
          .tier = 1,
          .workloads = {{"large", "8,192 by 8,192", "copy bandwidth", 300e-6, 1200e-6, 150e-6}},
          .tiers = {{"large", "2× the baseline", 600e-6, 10, true},
                    {"large", "70% of copy bandwidth", 214e-6, 15, false}}};
}

}  // namespace warplab
