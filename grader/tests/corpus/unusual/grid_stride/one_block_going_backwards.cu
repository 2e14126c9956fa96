// The smallest grid, and a loop that counts down.
#include "vector_add.cuh"

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  const long long threads = 1LL * gridDim.x * blockDim.x;
  for (long long i = n - 1 - (1LL * blockIdx.x * blockDim.x + threadIdx.x); i >= 0; i -= threads) {
    sum[i] = a[i] + b[i];
  }
}

void vector_add(const float* a, const float* b, float* sum, size_t n) {
  add_kernel<<<1, 64>>>(a, b, sum, n);
}
