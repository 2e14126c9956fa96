// A fixed grid of 64 blocks, which leaves half of a large card idle.
#include "vector_add.cuh"

#define BLOCKS 64
#define THREADS 256

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  size_t idx = threadIdx.x + (size_t)blockIdx.x * blockDim.x;
  while (idx < n) {
    sum[idx] = a[idx] + b[idx];
    idx += (size_t)blockDim.x * gridDim.x;
  }
}

void vector_add(const float* a, const float* b, float* sum, size_t n) {
  add_kernel<<<BLOCKS, THREADS>>>(a, b, sum, n);
  check_cuda(cudaGetLastError());
}
