// Blocks of 64 threads that take turns over their own elements.
#include "coalescing.cuh"

__global__ void add_chunks(const float* a, const float* b, float* sum, size_t n, int chunk) {
  size_t begin = (size_t)blockIdx.x * 64 * chunk, end = min(n, begin + 64 * (size_t)chunk);
  for (size_t i = begin + threadIdx.x; i < end; i += 64) sum[i] = a[i] + b[i];
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  const size_t each = 64 * (size_t)chunk;
  if (n) add_chunks<<<(n + each - 1) / each, 64>>>(a, b, sum, n, chunk);
}
