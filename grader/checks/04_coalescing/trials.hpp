// For the checks and the benchmarks.
#pragma once

#include "coalescing.cuh"
#include "harness/checks.hpp"

inline Trial transposing(Device& device, std::size_t rows, std::size_t cols) {
  const auto in = device.generated<float>("in", rows * cols);
  const auto out = device.output<float>("out", rows * cols);
  const auto mirrored = [=](std::size_t i) { return in[i % rows * cols + i / rows]; };
  return {.description = fmt::format("{} x {} floats", with_commas(rows), with_commas(cols)),
          .submission = STUDENT(transpose)(in, out, rows, cols),
          .baseline =
              just(BASELINE(transpose).launch(covering(rows, cols, {32, 8}), in, out, rows, cols)),
          .verify = values_are(out, mirrored, rows)};
}

// The size is the number of columns.
inline TrialMaker with_rows(std::size_t rows) {
  return [=](Device& device, std::size_t cols) { return transposing(device, rows, cols); };
}
