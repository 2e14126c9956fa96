// Each thread keeps its own chunk, and goes through it backwards.
#include "coalescing.cuh"

__global__ void add_chunks(const float* a, const float* b, float* sum, size_t n, int chunk) {
  size_t own = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * chunk;
  for (int k = chunk; k-- > 0;)
    if (own + k < n) sum[own + k] = a[own + k] + b[own + k];
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  const size_t each = 512 * (size_t)chunk;
  if (n) add_chunks<<<(n + each - 1) / each, 512>>>(a, b, sum, n, chunk);
}
