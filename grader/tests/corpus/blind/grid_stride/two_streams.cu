// Each half in a stream of its own.
#include "vector_add.cuh"

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  const size_t threads = (size_t)gridDim.x * blockDim.x;
  for (size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x; i < n; i += threads)
    sum[i] = a[i] + b[i];
}

void vector_add(const float* a, const float* b, float* sum, size_t n) {
  static cudaStream_t other = nullptr;
  if (!other) check_cuda(cudaStreamCreate(&other));
  size_t half = n / 2;
  add_kernel<<<half / 512 + 1, 512, 0, other>>>(a, b, sum, half);
  add_kernel<<<half / 512 + 1, 512>>>(a + half, b + half, sum + half, n - half);
}
