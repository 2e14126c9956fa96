// Each block is one warp.
#include "coalescing.cuh"

__global__ void add_chunks(const float* a, const float* b, float* sum, size_t n, int chunk) {
  size_t i = (size_t)blockIdx.x * 32 * chunk + threadIdx.x;
  for (int left = chunk; left > 0 && i < n; left--, i += 32) sum[i] = a[i] + b[i];
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  const size_t each = 32 * (size_t)chunk;
  if (n) add_chunks<<<(n + each - 1) / each, 32>>>(a, b, sum, n, chunk);
}
