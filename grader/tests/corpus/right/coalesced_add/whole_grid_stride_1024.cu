// Blocks of 1,024 threads, which stride over the whole grid.
#include "coalescing.cuh"

__global__ void add_chunks(const float* a, const float* b, float* sum, size_t n, int chunk) {
  size_t all = (size_t)gridDim.x * blockDim.x, i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < chunk && i < n; k++, i += all) sum[i] = a[i] + b[i];
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  const size_t each = 1024 * (size_t)chunk;
  if (n) add_chunks<<<(n + each - 1) / each, 1024>>>(a, b, sum, n, chunk);
}
