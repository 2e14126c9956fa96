// For the checks and the benchmarks.
#pragma once

#include "device_symbols.cuh"
#include "harness/checks.hpp"

// At x[first], x[first + 1] and so on. The tolerance is Horner's error bound, with room for summing
// powers instead. Many points go side by side, since each one's steps wait for each other.
template <class Points>
void evaluate_exactly(const std::vector<float>& coefficients, const Points& x, std::size_t first,
                      std::span<Expected> results) {
  constexpr std::size_t kTogether = 16;
  for (std::size_t done = 0; done < results.size(); done += kTogether) {
    const std::size_t count = std::min(kTogether, results.size() - done);
    std::array<double, kTogether> points{}, values{};
    std::array<float, kTogether> sizes{}, magnitudes{};
    for (std::size_t i = 0; i < count; ++i) {
      points[i] = x[first + done + i];
      sizes[i] = std::abs(x[first + done + i]);
    }
    for (auto c = coefficients.rbegin(); c != coefficients.rend(); ++c) {
#pragma GCC unroll 16
      for (std::size_t i = 0; i < kTogether; ++i) {
        values[i] = values[i] * points[i] + *c;
        magnitudes[i] = magnitudes[i] * sizes[i] + std::abs(*c);
      }
    }
    for (std::size_t i = 0; i < count; ++i) {
      results[done + i] = {values[i],
                           (2.0 * coefficients.size() + 16) * kFloatRounding * magnitudes[i]};
    }
  }
}

inline void send_coefficients(Device& device, const Buffer<float>& on_host,
                              const std::vector<float>& coefficients) {
  device.write(on_host, coefficients);
  device.run_in_each_module(STUDENT(set_coefficients)(on_host, on_host.size));
  device.write(on_host, std::vector<float>(on_host.size));  // the caller's array need not last
}

inline TrialMaker polynomials(int count) {
  return [=](Device& device, std::size_t n) {
    const auto x = device.generated<float>("x", n);
    const auto y = device.output<float>("y", n);
    const auto coefficients = std::make_shared<std::vector<float>>(count);
    const auto on_host = device.input("coefficients", *coefficients, {.host = true});
    return Trial{
        .description = fmt::format("{}, {} coefficients", size_scenario(n), count),
        .submission = STUDENT(evaluate_polynomial)(x, y, n, count),
        .baseline =
            [=, &device] {
              const Entry<void(const float*, int, const float*, float*, std::size_t)> kernel(
                  "baseline_polynomial");
              const auto in_global_memory = device.input("coefficients", *coefficients);
              return Steps{kernel.launch(covering(n), in_global_memory, count, x, y, n)};
            },
        .limit =
            [=, &device] {
              return Limit{
                  "the limit of bandwidth and multiply-adds",
                  {copy_limit(device, 2 * n * sizeof(float)).parts[0], multiply_adds(n * count)}};
            },
        .refresh =
            [=, &device] {
              send_coefficients(device, on_host, *coefficients = device.random().values(count));
            },
        .verify = values_are(y, [=](std::size_t first, std::span<Expected> exact) {
          evaluate_exactly(*coefficients, x, first, exact);
        })};
  };
}
