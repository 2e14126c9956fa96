// Each thread keeps its own chunk.
#include "coalescing.cuh"

__global__ void add_chunks(const float* a, const float* b, float* sum, size_t n, int chunk) {
  size_t first = ((size_t)blockIdx.x * 128 + threadIdx.x) * chunk;
  for (size_t i = first; i < min(n, first + chunk); i++) sum[i] = a[i] + b[i];
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  const size_t each = 128 * (size_t)chunk;
  if (n) add_chunks<<<(n + each - 1) / each, 128>>>(a, b, sum, n, chunk);
}
