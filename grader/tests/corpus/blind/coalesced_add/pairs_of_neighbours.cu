// Each thread takes two neighbouring elements at a time.
#include "coalescing.cuh"

__global__ void add_chunks(const float* a, const float* b, float* sum, size_t n, int chunk) {
  size_t base = (size_t)blockIdx.x * 256 * chunk;
  int even = chunk & ~1;
  for (int k = 0; k < chunk; k++) {
    size_t i = base + (k < even ? (k / 2) * 512 + 2 * threadIdx.x + k % 2 : k * 256 + threadIdx.x);
    if (i < n) sum[i] = a[i] + b[i];
  }
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  const size_t each = 256 * (size_t)chunk;
  if (n) add_chunks<<<(n + each - 1) / each, 256>>>(a, b, sum, n, chunk);
}
