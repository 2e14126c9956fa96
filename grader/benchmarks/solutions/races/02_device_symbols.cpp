#include "race.hpp"
#include "trials.hpp"

CHECK_CASE(polynomial, beside_its_peer) {
  for (const std::size_t n : {1 << 16, 3'000'017, 1 << 26, 1 << 28})
    race_peers(device, n, polynomials(64));
  time_trial(device, "baseline", kTimedSize, polynomials(64));
}
