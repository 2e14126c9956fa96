#include "trials.hpp"

const TrialMaker kUniformBytes = counting(Pattern::kUniform);
const TrialMaker kSkewedBytes = counting(Pattern::kSkewed);

USUAL_CASES(histogram, kUniformBytes)

CHECK_CASE(histogram, one_value_millions_of_times) { check_size(device, 3'000'017, kSkewedBytes); }

CHECK_CASE(histogram, unaligned_pointers) {
  for (const std::size_t shift : {1, 4, 15}) {
    for (const std::size_t n : {1, 14, 16, 4099})
      check_size(device, n, shifted(kUniformBytes, {shift}));
  }
}

LARGE_CASE(histogram, speed_when_uniform) {
  time_trial(device, "uniform", kTimedSize, kUniformBytes);
}

LARGE_CASE(histogram, speed_when_skewed) { time_trial(device, "skewed", kTimedSize, kSkewedBytes); }

LARGE_CASE(histogram, a_hundred_million_bytes) { check_size(device, 99'999'989, kUniformBytes); }
