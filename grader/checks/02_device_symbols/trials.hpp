// The polynomial at large sizes, for the checks and the benchmarks.
#pragma once

#include <cmath>

#include "02_device_symbols/device_symbols.cuh"
#include "harness/expectations.hpp"
#include "harness/large_data.hpp"
#include "harness/trial.hpp"
#include "support/text.hpp"

namespace warplab {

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

inline Trial polynomial_trial(Device& device, std::size_t n) {
  const auto x = std::make_shared<Generated>(device, "x", n, Pattern::kUniform);
  const auto y = device.bare<float>("y", n);
  const auto coefficients =
      std::make_shared<std::vector<float>>(device.random().values(kMaxCoefficients));
  const auto on_host = device.input("coefficients", *coefficients, {.host = true});
  const Sampler sampler(device);
  const auto send_coefficients = [=, &device] {
    device.write(on_host, *coefficients);
    device.run_in_each_module(STUDENT(set_coefficients)(on_host, kMaxCoefficients));
  };
  send_coefficients();
  return {
      .description = with_commas(n) + " points, 64 coefficients",
      .submission = STUDENT(evaluate_polynomial)(x->buffer(), y, n, kMaxCoefficients),
      .baseline =
          [=, &device] {
            const Entry<void(const float*, int, const float*, float*, std::size_t)> kernel(
                "baseline_polynomial");
            const auto in_global_memory = device.input("coefficients", *coefficients);
            return Steps{
                kernel.launch(covering(n), in_global_memory, kMaxCoefficients, x->buffer(), y, n)};
          },
      .limit =
          [=, &device] {
            Limit limit = copy_limit(device, 2 * n * sizeof(float));
            limit.name = "the limit of bandwidth and multiply-adds";
            limit.parts.push_back(multiply_adds(n * kMaxCoefficients));
            return limit;
          },
      .refresh =
          [=, &device] {
            x->refill(device);
            *coefficients = device.random().values(kMaxCoefficients);
            send_coefficients();
          },
      .verify =
          [=, &device](const Activity& activity) {
            sampler.expect_in_bulk(device, y, [&](std::size_t first, std::span<Expected> exact) {
              evaluate_exactly(*coefficients, *x, first, exact);
            });
            sampler.expect_unchanged(device, *x);
            expect_done_on_device(activity, n * sizeof(float));
          },
      .covered = {x->buffer(), y}};
}

}  // namespace warplab
