// Each thread adds three neighbouring elements.
#include "vector_add.cuh"

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  const size_t threads = (size_t)gridDim.x * blockDim.x;
  for (size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x; i < n; i += threads)
    sum[i] = a[i] + b[i];
}

__global__ void threes(const float* a, const float* b, float* sum, size_t n) {
  size_t i = 3 * ((size_t)blockIdx.x * blockDim.x + threadIdx.x);
  for (int k = 0; k < 3; k++)
    if (i + k < n) sum[i + k] = a[i + k] + b[i + k];
}

void vector_add(const float* a, const float* b, float* sum, size_t n) {
  threes<<<n / 768 + 1, 256>>>(a, b, sum, n);
}
