// For the checks and the benchmarks.
#pragma once

#include "convolution.cuh"
#include "harness/checks.hpp"

inline constexpr int kWeights = kWidth * kWidth;

// The results of one row, from `column` on. Pixels and weights are at most 1, which bounds the
// rounding.
inline void filter_row(const Generated<float>& in, const std::vector<float>& weights, long columns,
                       long row, long column, std::span<Expected> results) {
  std::vector<float> pixels(results.size() + kWidth - 1);
  std::ranges::fill(results, Expected(0, kWeights * kWeights * kFloatRounding / 4));
  for (long i = 0, y = row - kRadius; i < kWidth; ++i, ++y) {
    if (y < 0 || std::cmp_greater_equal(y * columns, in.size)) continue;
    for (long x = column - kRadius; float& pixel : pixels) {
      pixel = x >= 0 && x < columns ? in[y * columns + x] : 0;
      ++x;
    }
    for (std::size_t x = 0; x < results.size(); ++x) {
      float sum = 0;
#pragma GCC unroll 7
      for (int j = 0; j < kWidth; ++j) sum += weights[i * kWidth + j] * pixels[x + j];
      results[x].value += sum;
    }
  }
}

inline Trial filtering(Device& device, std::size_t rows, std::size_t columns) {
  const auto in =
      device.generated<float>("in", rows * columns, Pattern::kUniform, {.reread = true});
  const auto out = device.output<float>("out", rows * columns);
  const auto weights = std::make_shared<std::vector<float>>(kWeights);
  const auto on_host = device.input("weights", *weights, {.host = true});
  const auto filtered = [=](std::size_t first, std::span<Expected> rest) {
    for (std::size_t count = 0; !rest.empty(); first += count, rest = rest.subspan(count)) {
      count = std::min(rest.size(), columns - first % columns);
      filter_row(in, *weights, columns, first / columns, first % columns, rest.first(count));
    }
  };
  return {
      .description = fmt::format("{} x {} pixels", with_commas(rows), with_commas(columns)),
      .submission = STUDENT(convolve)(in, out, rows, columns),
      .baseline =
          [=, &device] {
            const Entry<void(const float*, const float*, float*, int, int)> kernel(
                "baseline_convolve");
            return Steps{kernel.launch(covering(rows, columns, {32, 8}),
                                       device.input("weights", *weights), in, out, rows, columns)};
          },
      .refresh =
          [=, &device] {
            device.write(on_host, *weights = device.random().values(kWeights));
            device.run_in_each_module(STUDENT(set_weights)(on_host));
            device.write(on_host, std::vector<float>(kWeights));
          },
      .verify = values_are(out, filtered, columns)};
}

// The size is the number of columns.
inline TrialMaker with_rows(std::size_t rows) {
  return [=](Device& device, std::size_t columns) { return filtering(device, rows, columns); };
}

// The size is the number of pixels.
inline Trial square_picture(Device& device, std::size_t pixels) {
  const auto side = static_cast<std::size_t>(std::sqrt(pixels));
  return filtering(device, side, side);
}
