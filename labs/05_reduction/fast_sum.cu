// The sum of a whole array, as fast as the card can read it. The contract is in reduction.cuh.
#include "reduction.cuh"

// TODO 1: Write a kernel in which each thread first adds many elements in a register, and each
// block then leaves one partial sum in `scratch`. How many blocks fit there?

// TODO 3: Add up within a warp by __shfl_down_sync, so that a block needs one barrier.

// TODO 4: Keep several loads in flight for each thread. `in` is only float-aligned.

// TODO 5: A small input is all launch overhead. Let the last block to finish add the partial sums.

void fast_sum(const float* in, std::size_t n, float* out, void* scratch) {
  // TODO 2: Launch your kernel, and again to add the partial sums. Why would atomicAdd on *out
  // give different bits from run to run?
}
