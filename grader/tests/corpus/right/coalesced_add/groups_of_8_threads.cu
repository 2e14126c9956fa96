// Eight threads take turns over their elements.
#include "coalescing.cuh"

__global__ void add_chunks(const float* a, const float* b, float* sum, size_t n, int chunk) {
  size_t t = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < chunk; k++) {
    size_t i = t / 8 * 8 * chunk + k * 8 + t % 8;
    if (i < n) sum[i] = a[i] + b[i];
  }
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  const size_t each = 256 * (size_t)chunk;
  if (n) add_chunks<<<(n + each - 1) / each, 256>>>(a, b, sum, n, chunk);
}
