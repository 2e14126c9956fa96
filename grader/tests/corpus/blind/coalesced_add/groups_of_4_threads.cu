// Four threads take turns over their elements.
#include "coalescing.cuh"

__global__ void add_chunks(const float* a, const float* b, float* sum, size_t n, int chunk) {
  size_t t = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  for (size_t k = 0, i = t / 4 * 4 * chunk + t % 4; k < (size_t)chunk && i < n; k++, i += 4)
    sum[i] = a[i] + b[i];
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  const size_t each = 128 * (size_t)chunk;
  if (n) add_chunks<<<(n + each - 1) / each, 128>>>(a, b, sum, n, chunk);
}
