// 16 blocks of 1,024 threads.
#include "vector_add.cuh"

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  const size_t threads = (size_t)gridDim.x * blockDim.x;
  for (size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x; i < n; i += threads)
    sum[i] = a[i] + b[i];
}

void vector_add(const float* a, const float* b, float* sum, size_t n) {
  add_kernel<<<16, 1024>>>(a, b, sum, n);
}
