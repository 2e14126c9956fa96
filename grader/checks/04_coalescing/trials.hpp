// Large transposes, for the checks and the benchmarks.
#pragma once

#include "04_coalescing/coalescing.cuh"
#include "harness/expectations.hpp"
#include "harness/large_data.hpp"
#include "harness/trial.hpp"
#include "support/text.hpp"

namespace warplab {

inline std::string matrix_scenario(std::size_t rows, std::size_t cols, Placement placement) {
  return with_commas(rows) + " x " + floats_scenario(cols, placement);
}

inline Trial transpose_trial(Device& device, std::size_t rows, std::size_t cols,
                             Placement placement = {}) {
  const std::size_t n = rows * cols;
  const auto in = std::make_shared<Generated>(device, "in", n, Pattern::kUniform, placement);
  const auto out = device.bare<float>("out", n, placement);
  const Sampler sampler(device);
  return {.description = matrix_scenario(rows, cols, placement),
          .submission = STUDENT(transpose)(in->buffer(), out, rows, cols),
          .baseline =
              [=] {
                const Shape shape{{covering(cols, 32).grid[0], covering(rows, 8).grid[0]}, {32, 8}};
                const Entry<decltype(transpose)> kernel("baseline_transpose");
                return Steps{kernel.launch(shape, in->buffer(), out, rows, cols)};
              },
          .limit = [=, &device] { return copy_limit(device, 2 * n * sizeof(float)); },
          .refresh = [=, &device] { in->refill(device); },
          .verify =
              [=, &device](const Activity& activity) {
                const auto mirrored = [&](std::size_t i) {
                  return (*in)[i % rows * cols + i / rows];
                };
                sampler.expect_values(device, out, mirrored, rows);
                sampler.expect_unchanged(device, *in);
                expect_done_on_device(activity, n * sizeof(float));
              },
          .covered = {in->buffer(), out}};
}

}  // namespace warplab
