// Each thread adds two elements as it loads them, with int indices, which the contract allows.
#include "reduction.cuh"

__global__ void pairs(const float* in, int n, float* sums) {
  extern __shared__ float level[];
  const int t = threadIdx.x;
  const int i = 2 * blockIdx.x * blockDim.x + t;
  const int j = i + blockDim.x;
  level[t] = (i < n ? in[i] : 0) + (j < n ? in[j] : 0);
  for (int width = blockDim.x / 2; width > 0; width /= 2) {
    __syncthreads();
    if (t < width) level[t] += level[t + width];
  }
  if (t == 0) sums[blockIdx.x] = level[0];
}

void block_sums(const float* in, size_t n, float* sums, int block_size) {
  if (n > 0) pairs<<<(n - 1) / block_size + 1, block_size / 2, 2 * block_size>>>(in, n, sums);
}
