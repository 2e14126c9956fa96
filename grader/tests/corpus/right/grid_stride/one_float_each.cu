// As many threads as elements.
#include "vector_add.cuh"

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  size_t index = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  size_t stride = (size_t)blockDim.x * gridDim.x;
  for (size_t i = index; i < n; i += stride) {
    sum[i] = a[i] + b[i];
  }
}

void vector_add(const float* a, const float* b, float* sum, size_t n) {
  if (n == 0) return;
  int blockSize = 256;
  size_t numBlocks = (n + blockSize - 1) / blockSize;
  add_kernel<<<numBlocks, blockSize>>>(a, b, sum, n);
}
