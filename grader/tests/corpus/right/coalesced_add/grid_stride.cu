// The whole grid takes turns.
#include "coalescing.cuh"

__global__ void strided(const float* a, const float* b, float* c, size_t n) {
  size_t total = (size_t)gridDim.x * blockDim.x;
  for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += total)
    c[i] = a[i] + b[i];
}

void coalesced_add(const float* a, const float* b, float* c, size_t n, int chunk) {
  strided<<<n / chunk / 512 + 1, 512>>>(a, b, c, n);
  check_cuda(cudaDeviceSynchronize());
}
