// Half as many threads as elements.
#include "vector_add.cuh"

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  const size_t threads = (size_t)gridDim.x * blockDim.x;
  for (size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x; i < n; i += threads)
    sum[i] = a[i] + b[i];
}

void vector_add(const float* a, const float* b, float* sum, size_t n) {
  add_kernel<<<n / 1024 + 1, 512>>>(a, b, sum, n);
}
