// Blocks of 50 threads.
#include "coalescing.cuh"

__global__ void add_chunks(const float* a, const float* b, float* sum, size_t n, int chunk) {
  size_t i = (size_t)blockIdx.x * 50 * chunk + threadIdx.x,
         end = min(n, (blockIdx.x + (size_t)1) * 50 * chunk);
  while (i < end) {
    sum[i] = a[i] + b[i];
    i += 50;
  }
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  const size_t each = 50 * (size_t)chunk;
  if (n) add_chunks<<<(n + each - 1) / each, 50>>>(a, b, sum, n, chunk);
}
