// Blocks of 192 threads that take turns.
#include "coalescing.cuh"

__global__ void add_chunks(const float* a, const float* b, float* sum, size_t n, int chunk) {
  size_t start = (size_t)blockIdx.x * blockDim.x * chunk;
  for (int turn = 0; turn < chunk; turn++) {
    size_t i = start + (size_t)turn * blockDim.x + threadIdx.x;
    if (i < n) sum[i] = a[i] + b[i];
  }
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  const size_t each = 192 * (size_t)chunk;
  if (n) add_chunks<<<(n + each - 1) / each, 192>>>(a, b, sum, n, chunk);
}
