// Threads take turns, but four consecutive floats at a time.
#include "coalescing.cuh"

__global__ void runs(const float* a, const float* b, float* sum, size_t n, int chunk) {
  size_t begin = (size_t)blockIdx.x * blockDim.x * chunk;
  size_t end = min(n, begin + (size_t)blockDim.x * chunk);
  for (size_t i = begin + 4 * threadIdx.x; i < end; i += 4 * blockDim.x) {
    for (size_t j = i; j < i + 4 && j < end; j++) sum[j] = a[j] + b[j];
  }
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  runs<<<n / (256 * chunk) + 1, 256>>>(a, b, sum, n, chunk);
}
