// Each thread keeps its own chunk, in blocks of 64.
#include "coalescing.cuh"

__global__ void add_chunks(const float* a, const float* b, float* sum, size_t n, int chunk) {
  size_t start = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * chunk;
  for (size_t i = start; i < start + chunk && i < n; ++i) sum[i] = a[i] + b[i];
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  const size_t each = 64 * (size_t)chunk;
  if (n) add_chunks<<<(n + each - 1) / each, 64>>>(a, b, sum, n, chunk);
}
