// Threads take turns, but a whole sector at a time.
#include "coalescing.cuh"

constexpr int RUN = 8;

__global__ void sectors(const float* x, const float* y, float* z, size_t n) {
  size_t me = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  for (size_t run = me; run * RUN < n; run += (size_t)gridDim.x * blockDim.x) {
    for (int k = 0; k < RUN; k++) {
      size_t i = run * RUN + k;
      if (i < n) z[i] = x[i] + y[i];
    }
  }
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  sectors<<<n / (256 * chunk) + 1, 256>>>(a, b, sum, n);
}
