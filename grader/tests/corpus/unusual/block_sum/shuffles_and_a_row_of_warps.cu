// Shuffles within each warp, and then one thread adds the warps' sums in a row.
#include "reduction.cuh"

__global__ void by_warps(const float* in, size_t n, float* sums) {
  extern __shared__ float of_warp[];
  const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  float value = i < n ? in[i] : 0;
  for (int gap = 16; gap > 0; gap /= 2) value += __shfl_down_sync(~0U, value, gap);
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (unsigned warp = 1; warp < blockDim.x / 32; ++warp) value += of_warp[warp];
  sums[blockIdx.x] = value;
}

void block_sums(const float* in, size_t n, float* sums, int block_size) {
  if (n > 0) by_warps<<<(n - 1) / block_size + 1, block_size, block_size / 8>>>(in, n, sums);
}
