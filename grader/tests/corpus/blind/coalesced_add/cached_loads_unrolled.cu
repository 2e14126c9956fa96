// Loads that may not alias the result, unrolled four times.
#include "coalescing.cuh"

__global__ void add_chunks(const float* a, const float* b, float* sum, size_t n, int chunk) {
  size_t first = (size_t)blockIdx.x * blockDim.x * chunk + threadIdx.x;
#pragma unroll 4
  for (int k = 0; k < chunk; k++) {
    size_t i = first + (size_t)k * blockDim.x;
    if (i < n) sum[i] = __ldg(&a[i]) + __ldg(&b[i]);
  }
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  const size_t each = 256 * (size_t)chunk;
  if (n) add_chunks<<<(n + each - 1) / each, 256>>>(a, b, sum, n, chunk);
}
