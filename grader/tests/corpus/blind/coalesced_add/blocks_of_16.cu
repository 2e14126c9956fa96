// Blocks of half a warp.
#include "coalescing.cuh"

__global__ void add_chunks(const float* a, const float* b, float* sum, size_t n, int chunk) {
  size_t i = (size_t)blockIdx.x * 16 * chunk + threadIdx.x;
  for (int k = 0; k < chunk; k++)
    if (i + 16 * k < n) sum[i + 16 * k] = a[i + 16 * k] + b[i + 16 * k];
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  const size_t each = 16 * (size_t)chunk;
  if (n) add_chunks<<<(n + each - 1) / each, 16>>>(a, b, sum, n, chunk);
}
