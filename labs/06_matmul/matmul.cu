// The product of two matrices. The contract is in matmul.cuh.
#include "matmul.cuh"

// An element of a matrix, or 0 for a place outside it. Zeros do not change a sum of products.
__device__ inline float element(const float* matrix, int rows, int columns, int row, int column) {
  return row < rows && column < columns ? matrix[row * columns + column] : 0;
}

// TODO 1: Write a kernel in which each thread works out one element of c.

// TODO 3: Let each block copy a tile of a and a tile of b to shared memory, and multiply those.

// TODO 4: Let each thread work out 4 x 4 elements of c, in registers.

// TODO 5: Go to 8 x 8, and load the next tiles while you multiply the present ones.

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  // TODO 2: Launch your kernel. A grid with no blocks is an error.
}
