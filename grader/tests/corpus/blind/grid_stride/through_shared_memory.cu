// The inputs go through shared memory for no gain.
#include "vector_add.cuh"

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  const size_t threads = (size_t)gridDim.x * blockDim.x;
  for (size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x; i < n; i += threads)
    sum[i] = a[i] + b[i];
}

__global__ void staged(const float* a, const float* b, float* sum, size_t n) {
  __shared__ float left[256], right[256];
  size_t i = (size_t)blockIdx.x * 256 + threadIdx.x;
  if (i < n) left[threadIdx.x] = a[i], right[threadIdx.x] = b[i];
  __syncthreads();
  if (i < n) sum[i] = left[threadIdx.x] + right[threadIdx.x];
}

void vector_add(const float* a, const float* b, float* sum, size_t n) {
  staged<<<n / 256 + 1, 256>>>(a, b, sum, n);
}
