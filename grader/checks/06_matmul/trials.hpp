// For the checks and the benchmarks.
#pragma once

#include "harness/checks.hpp"
#include "matmul.cuh"

// Adds factor * row to the sums, in groups that the compiler turns into vectors.
inline void add_row(float factor, const float* __restrict row, float* __restrict sums,
                    std::size_t count) {
  constexpr std::size_t kGroup = 16;
  std::size_t i = 0;
  for (; i + kGroup <= count; i += kGroup) {
#pragma GCC unroll 16
    for (std::size_t j = 0; j < kGroup; ++j) sums[i + j] += factor * row[i + j];
  }
  for (; i < count; ++i) sums[i] += factor * row[i];
}

// Products of halves add up exactly, in any order. Other values are at most 1, which bounds their
// rounding.
inline Trial multiplying(Device& device, std::size_t m, std::size_t n, std::size_t k,
                         Pattern pattern = Pattern::kHalves) {
  const auto a = device.generated<float>("a", m * k, pattern, {.reread = true});
  const auto b = device.generated<float>("b", k * n, pattern, {.reread = true});
  const auto c = device.output<float>("c", m * n);
  const auto all_of_b = std::make_shared<std::vector<float>>();
  const double tolerance = pattern == Pattern::kHalves ? 0 : 2.0 * k * k * kFloatRounding;
  const auto products = [=](std::size_t first, std::span<Expected> wanted) {
    std::vector<float> sums(wanted.size());
    for (std::size_t done = 0; done < sums.size();) {
      const std::size_t row = (first + done) / n;
      const std::size_t column = (first + done) % n;
      const std::size_t count = std::min(n - column, sums.size() - done);
      for (std::size_t i = 0; i < k; ++i)
        add_row(a[row * k + i], &(*all_of_b)[i * n + column], &sums[done], count);
      done += count;
    }
    for (std::size_t i = 0; i < sums.size(); ++i) wanted[i] = {sums[i], tolerance};
  };
  return {.description =
              fmt::format("m = {}, n = {}, k = {}", with_commas(m), with_commas(n), with_commas(k)),
          .submission = STUDENT(matmul)(a, b, c, m, n, k),
          .baseline = just(BASELINE(matmul).launch(covering(m, n, {32, 8}), a, b, c, m, n, k)),
          .limit =
              [=] { return Limit{"the card's rate of multiply-adds", {multiply_adds(m * n * k)}}; },
          .refresh = [=] { *all_of_b = b.values(); },
          .verify = values_are(c, products, n)};
}

inline TrialMaker with_sides(std::size_t m, std::size_t n, std::size_t k,
                             Pattern pattern = Pattern::kHalves) {
  return [=](Device& device, std::size_t) { return multiplying(device, m, n, k, pattern); };
}
