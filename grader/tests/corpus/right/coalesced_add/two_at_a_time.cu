// Two elements are loaded before either is stored.
#include "coalescing.cuh"

__global__ void add_chunks(const float* a, const float* b, float* sum, size_t n, int chunk) {
  size_t i = (size_t)blockIdx.x * 256 * chunk + threadIdx.x;
  for (int k = 0; k < chunk; k += 2, i += 512) {
    bool first = i < n, second = k + 1 < chunk && i + 256 < n;
    float p = first ? a[i] + b[i] : 0, q = second ? a[i + 256] + b[i + 256] : 0;
    if (first) sum[i] = p;
    if (second) sum[i + 256] = q;
  }
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  const size_t each = 256 * (size_t)chunk;
  if (n) add_chunks<<<(n + each - 1) / each, 256>>>(a, b, sum, n, chunk);
}
