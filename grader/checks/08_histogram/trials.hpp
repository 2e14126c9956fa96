// For the checks and the benchmarks.
#pragma once

#include "harness/checks.hpp"
#include "histogram.cuh"

inline TrialMaker counting(Pattern pattern) {
  return [=](Device& device, std::size_t n) {
    const auto in = device.generated<unsigned char>("in", n, pattern);
    const auto bins = device.output<unsigned>("bins", kBins);
    const auto counted = [=](std::size_t first, std::span<Expected> wanted) {
      std::array<std::array<unsigned, kBins>, 8>
          counts{};  // several, or each step would wait for the last
      for (std::size_t i = 0; i < n; ++i) ++counts[i % counts.size()][in[i]];
      for (std::size_t bin = 0; bin < wanted.size(); ++bin) {
        for (const auto& some : counts) wanted[bin].value += some[first + bin];
      }
    };
    return Trial{.description = fmt::format("{} {} bytes", with_commas(n),
                                            pattern == Pattern::kSkewed ? "skewed" : "uniform"),
                 .submission = STUDENT(histogram)(in, n, bins),
                 .baseline = just(BASELINE(histogram).launch(covering(n), in, n, bins)),
                 .verify = values_are(bins, counted)};
  };
}
