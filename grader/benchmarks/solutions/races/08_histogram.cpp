#include "race.hpp"
#include "trials.hpp"

CHECK_CASE(histogram, beside_its_peer) {
  for (const Pattern pattern : {Pattern::kUniform, Pattern::kSkewed}) {
    for (const std::size_t n : {50'000, 1 << 26, 1 << 28}) race_peers(device, n, counting(pattern));
    race_peers(device, 30'000'001, shifted(counting(pattern), {1}));
  }
}
