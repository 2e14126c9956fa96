// How each kernel of kernels.h is launched, and on what.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

struct Workload {
  std::string_view kernel;
  std::array<unsigned, 2> blocks;
  std::array<unsigned, 2> threads;
  int n;

  std::size_t outputs() const {
    return std::size_t{blocks[0]} * blocks[1] * threads[0] * threads[1];
  }
  // Both inputs hold these: numbers from 0 to 1, in no order.
  std::vector<float> inputs() const {
    std::vector<float> values(3 * outputs());
    for (unsigned i = 0; i < values.size(); ++i)
      values[i] = static_cast<float>(i * 2654435761U >> 22) / 1024;
    return values;
  }
};

// The side of the matrices is no power of two, at which a CPU's caches would slow PoCL down.
inline constexpr Workload kWorkloads[] = {
    {"naive_product", {63, 63}, {16, 16}, 1008}, {"tiled_product", {63, 63}, {16, 16}, 1008},
    {"n_body", {64, 1}, {256, 1}, 16384},        {"exponentials", {4096, 1}, {256, 1}, 128},
    {"filter", {250, 250}, {16, 16}, 4000},      {"mandelbrot", {125, 125}, {16, 16}, 2000},
};
