// Two threads take turns over their elements.
#include "coalescing.cuh"

__global__ void add_chunks(const float* a, const float* b, float* sum, size_t n, int chunk) {
  size_t id = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  for (int turn = 0; turn < chunk; turn++) {
    size_t i = (id & ~(size_t)1) * chunk + 2 * turn + (id & 1);
    if (i < n) sum[i] = a[i] + b[i];
  }
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  const size_t each = 256 * (size_t)chunk;
  if (n) add_chunks<<<(n + each - 1) / each, 256>>>(a, b, sum, n, chunk);
}
