#include "race.hpp"
#include "trials.hpp"

CHECK_CASE(fast_sum, beside_its_peer) { race_vectors(device, sums_of(Pattern::kHalves)); }
