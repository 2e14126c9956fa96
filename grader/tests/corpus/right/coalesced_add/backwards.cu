// The block's threads take turns, from its last elements to its first.
#include "coalescing.cuh"

__global__ void add_chunks(const float* a, const float* b, float* sum, size_t n, int chunk) {
  for (int k = chunk - 1; k >= 0; k--) {
    size_t i = ((size_t)blockIdx.x * chunk + k) * blockDim.x + threadIdx.x;
    if (i < n) sum[i] = a[i] + b[i];
  }
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  const size_t each = 512 * (size_t)chunk;
  if (n) add_chunks<<<(n + each - 1) / each, 512>>>(a, b, sum, n, chunk);
}
