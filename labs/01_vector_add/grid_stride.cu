// Adds two vectors on the card. The contract is in vector_add.cuh.
#include "vector_add.cuh"

__global__ void add_kernel(const float* a, const float* b, float* sum, std::size_t n) {
  // TODO 1: Work out this thread's number within the whole grid, and how many threads the grid
  // has. Which type can hold both?

  // TODO 2: Add every element that falls to this thread. The grid may have far fewer threads than
  // there are elements, or far more.

  // TODO 4, for the last speed tier: keep several floats in flight for each thread.
}

void vector_add(const float* a, const float* b, float* sum, std::size_t n) {
  // TODO 3: Launch add_kernel with enough blocks to fill the card, and check the launch. What
  // happens when n is 0?
}
