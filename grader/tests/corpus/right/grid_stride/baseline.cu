// The baseline, handed in as it is.
#include "vector_add.cuh"

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  size_t stride = (size_t)gridDim.x * blockDim.x;
  for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
    sum[i] = a[i] + b[i];
  }
}

void vector_add(const float* a, const float* b, float* sum, size_t n) {
  add_kernel<<<32, 32>>>(a, b, sum, n);
}
