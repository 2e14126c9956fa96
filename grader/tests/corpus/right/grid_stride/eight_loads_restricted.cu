// Eight elements a thread, through pointers that do not alias.
#include "vector_add.cuh"

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  const size_t threads = (size_t)gridDim.x * blockDim.x;
  for (size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x; i < n; i += threads)
    sum[i] = a[i] + b[i];
}

__global__ void add8(const float* __restrict__ a, const float* __restrict__ b,
                     float* __restrict__ sum, size_t n) {
  size_t first = (size_t)blockIdx.x * 1024 + threadIdx.x;
  float r[8];
#pragma unroll
  for (int k = 0; k < 8; k++)
    r[k] = first + 128 * k < n ? a[first + 128 * k] + b[first + 128 * k] : 0;
#pragma unroll
  for (int k = 0; k < 8; k++)
    if (first + 128 * k < n) sum[first + 128 * k] = r[k];
}

void vector_add(const float* a, const float* b, float* sum, size_t n) {
  add8<<<n / 1024 + 1, 128>>>(a, b, sum, n);
}
