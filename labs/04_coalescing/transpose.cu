// Transposes a matrix of any shape. The contract is in coalescing.cuh.
#include "coalescing.cuh"

// TODO 1: Write a kernel that moves one element a thread. Check it: which of its two accesses
// wastes sectors?

// TODO 3: Let each block read a square tile row by row into shared memory, and write it out row by
// row as well. What must happen between the two? Mind the tiles at the edges.

// TODO 4: The check now reports bank conflicts. Remove them.

void transpose(const float* in, float* out, std::size_t rows, std::size_t cols) {
  // TODO 2: Launch your kernel, and check the launch. A grid has at most 65,535 blocks in y.
}
