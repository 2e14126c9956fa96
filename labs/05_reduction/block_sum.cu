// One sum for each block, as a tree in shared memory. The contract is in reduction.cuh.
#include "reduction.cuh"

__global__ void block_sum_kernel(const float* in, std::size_t n, float* sums) {
  // TODO 1: Declare a shared array whose size the launch decides, and let each thread put one
  // element into it. What should a thread past the end put there?

  // TODO 2: Halve the number of partial sums until one is left. Where are barriers needed, and
  // which threads must reach them?

  // TODO 3: Let one thread write the block's sum.
}

void block_sums(const float* in, std::size_t n, float* sums, int block_size) {
  // TODO 4: Launch the kernel with its shared memory, and check the launch.
}
