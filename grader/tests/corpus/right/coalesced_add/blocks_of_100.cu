// Blocks of 100 threads, so that rows do not line up with the cache.
#include "coalescing.cuh"

__global__ void add_chunks(const float* a, const float* b, float* sum, size_t n, int chunk) {
  size_t base = (size_t)blockIdx.x * blockDim.x * chunk + threadIdx.x;
  for (int k = 0; k < chunk; ++k)
    if (base + k * blockDim.x < n)
      sum[base + k * blockDim.x] = a[base + k * blockDim.x] + b[base + k * blockDim.x];
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  const size_t each = 100 * (size_t)chunk;
  if (n) add_chunks<<<(n + each - 1) / each, 100>>>(a, b, sum, n, chunk);
}
