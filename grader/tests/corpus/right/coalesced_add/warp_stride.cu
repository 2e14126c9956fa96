// Each warp owns consecutive elements, and its lanes take turns.
#include "coalescing.cuh"

__global__ void per_warp(const float* a, const float* b, float* sum, size_t n, int chunk) {
  const size_t thread = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  size_t i = thread / warpSize * warpSize * chunk + thread % warpSize;
  for (int left = chunk; left > 0 && i < n; --left, i += warpSize) sum[i] = a[i] + b[i];
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  per_warp<<<n / (128 * chunk) + 1, 128>>>(a, b, sum, n, chunk);
}
