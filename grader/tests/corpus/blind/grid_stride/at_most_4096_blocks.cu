// At most 4,096 blocks of 256.
#include "vector_add.cuh"

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  const size_t threads = (size_t)gridDim.x * blockDim.x;
  for (size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x; i < n; i += threads)
    sum[i] = a[i] + b[i];
}

void vector_add(const float* a, const float* b, float* sum, size_t n) {
  size_t blocks = (n + 255) / 256;
  if (blocks > 4096) blocks = 4096;
  if (blocks > 0) add_kernel<<<blocks, 256>>>(a, b, sum, n);
}
