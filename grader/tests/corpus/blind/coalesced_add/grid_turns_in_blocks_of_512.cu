// The whole grid takes turns, in blocks of 512.
#include "coalescing.cuh"

__global__ void add_chunks(const float* a, const float* b, float* sum, size_t n, int chunk) {
  for (int turn = 0; turn < chunk; turn++) {
    size_t i = ((size_t)turn * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < n) sum[i] = a[i] + b[i];
  }
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  const size_t each = 512 * (size_t)chunk;
  if (n) add_chunks<<<(n + each - 1) / each, 512>>>(a, b, sum, n, chunk);
}
