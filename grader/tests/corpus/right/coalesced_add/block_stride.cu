// A block's threads take turns over the block's elements.
#include "coalescing.cuh"

__global__ void addKernel(const float* a, const float* b, float* sum, size_t n, int chunk) {
  size_t base = (size_t)blockIdx.x * blockDim.x * chunk;
  for (int k = 0; k < chunk; k++) {
    size_t i = base + k * blockDim.x + threadIdx.x;
    if (i < n) sum[i] = a[i] + b[i];
  }
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  if (n == 0) return;
  size_t perBlock = 256 * chunk;
  addKernel<<<(n + perBlock - 1) / perBlock, 256>>>(a, b, sum, n, chunk);
}
