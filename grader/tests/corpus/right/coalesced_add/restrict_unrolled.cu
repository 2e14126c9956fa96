// Coalesced, with restricted pointers and eight steps unrolled.
#include "coalescing.cuh"

template <int Threads>
__global__ void __launch_bounds__(Threads)
    add(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ sum, size_t n,
        int chunk) {
  const size_t origin = size_t(blockIdx.x) * Threads * chunk + threadIdx.x;
#pragma unroll 8
  for (int j = 0; j < chunk; ++j) {
    const size_t i = origin + size_t(j) * Threads;
    if (i < n) sum[i] = __ldg(a + i) + __ldg(b + i);
  }
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  if (n > 0) add<1024><<<(n - 1) / (1024 * chunk) + 1, 1024>>>(a, b, sum, n, chunk);
}
