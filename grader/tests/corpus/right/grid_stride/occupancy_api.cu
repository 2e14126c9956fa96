// The launch shape that the occupancy calculator suggests.
#include <cooperative_groups.h>

#include "vector_add.cuh"

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  const auto grid = cooperative_groups::this_grid();
  for (size_t i = grid.thread_rank(); i < n; i += grid.size()) sum[i] = a[i] + b[i];
}

void vector_add(const float* a, const float* b, float* sum, size_t n) {
  int blocks = 0, threads = 0;
  check_cuda(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, add_kernel));
  add_kernel<<<blocks, threads>>>(a, b, sum, n);
}
