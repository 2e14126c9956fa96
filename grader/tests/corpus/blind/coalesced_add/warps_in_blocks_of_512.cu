// Each warp has its own stretch, in blocks of 512.
#include "coalescing.cuh"

__global__ void add_chunks(const float* a, const float* b, float* sum, size_t n, int chunk) {
  size_t warp = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) / 32;
  size_t i = warp * 32 * chunk + threadIdx.x % 32;
  for (int k = 0; k < chunk; k++, i += 32)
    if (i < n) sum[i] = a[i] + b[i];
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  const size_t each = 512 * (size_t)chunk;
  if (n) add_chunks<<<(n + each - 1) / each, 512>>>(a, b, sum, n, chunk);
}
