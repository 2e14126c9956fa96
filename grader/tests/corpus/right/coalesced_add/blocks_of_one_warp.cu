// Coalesced, in blocks of 32 threads.
#include "coalescing.cuh"

__global__ void narrow(const float* a, const float* b, float* sum, size_t n, int chunk) {
  size_t pos = (size_t)blockIdx.x * 32 * chunk + threadIdx.x;
  for (int step = 0; step < chunk; step++, pos += 32) {
    if (pos >= n) break;
    sum[pos] = a[pos] + b[pos];
  }
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  narrow<<<n / (32 * chunk) + 1, 32>>>(a, b, sum, n, chunk);
}
