// Sixteen threads take turns over their elements.
#include "coalescing.cuh"

__global__ void add_chunks(const float* a, const float* b, float* sum, size_t n, int chunk) {
  size_t t = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  size_t i = (t >> 4) * 16 * chunk + (t & 15);
  for (int left = chunk; left > 0 && i < n; --left, i += 16) sum[i] = b[i] + a[i];
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  const size_t each = 128 * (size_t)chunk;
  if (n) add_chunks<<<(n + each - 1) / each, 128>>>(a, b, sum, n, chunk);
}
