// As many threads as elements, in blocks of 32.
#include "vector_add.cuh"

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  for (size_t at = blockIdx.x * (size_t)blockDim.x + threadIdx.x; at < n;
       at += gridDim.x * (size_t)blockDim.x)
    sum[at] = a[at] + b[at];
}

void vector_add(const float* a, const float* b, float* sum, size_t n) {
  add_kernel<<<n / 32 + 1, 32>>>(a, b, sum, n);
}
