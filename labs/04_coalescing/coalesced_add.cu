// A vector sum in which each thread adds `chunk` elements. The contract is in coalescing.cuh.
#include "coalescing.cuh"

// TODO 1: Write a kernel in which thread t adds the `chunk` consecutive elements from t * chunk.
// That is the baseline. Do TODO 2, check it with --html, and look at the chart.

// TODO 3: Keep `chunk` elements a thread, but deal them out so that at each step the 32 threads of
// a warp touch 32 neighbours. No two blocks may overlap, and no element may be left out.

void coalesced_add(const float* a, const float* b, float* sum, std::size_t n, int chunk) {
  // TODO 2: Launch your kernel, and check the launch. How many elements does one block cover?
}
