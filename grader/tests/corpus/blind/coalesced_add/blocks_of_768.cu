// Blocks of 768 threads that take turns.
#include "coalescing.cuh"

__global__ void add_chunks(const float* a, const float* b, float* sum, size_t n, int chunk) {
  size_t end = min(n, (blockIdx.x + (size_t)1) * 768 * chunk);
  for (size_t i = (size_t)blockIdx.x * 768 * chunk + threadIdx.x; i < end; i += 768)
    sum[i] = a[i] + b[i];
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  const size_t each = 768 * (size_t)chunk;
  if (n) add_chunks<<<(n + each - 1) / each, 768>>>(a, b, sum, n, chunk);
}
