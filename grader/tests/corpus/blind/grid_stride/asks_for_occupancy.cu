// The runtime chooses the grid and the block.
#include "vector_add.cuh"

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  const size_t threads = (size_t)gridDim.x * blockDim.x;
  for (size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x; i < n; i += threads)
    sum[i] = a[i] + b[i];
}

void vector_add(const float* a, const float* b, float* sum, size_t n) {
  static int blocks = 0, threads = 0;
  if (blocks == 0) check_cuda(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, add_kernel));
  add_kernel<<<blocks, threads>>>(a, b, sum, n);
}
