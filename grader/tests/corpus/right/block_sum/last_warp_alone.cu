// The last five levels take a warp's barrier in place of the block's.
#include "reduction.cuh"

__global__ void piece_sum(const float* in, size_t n, float* sums) {
  extern __shared__ float buf[];
  const int t = threadIdx.x;
  const size_t g = blockIdx.x * size_t(blockDim.x) + t;
  buf[t] = 0;
  if (g < n) buf[t] = in[g];
  __syncthreads();
  for (int live = blockDim.x / 2; live >= 32; live /= 2) {
    if (t < live) buf[t] += buf[t + live];
    __syncthreads();
  }
  if (t >= 32) return;
  volatile float* v = buf;
  for (int gap = 16; gap > 0; gap /= 2) {
    if (t < gap) v[t] = v[t] + v[t + gap];
    __syncwarp();
  }
  if (t == 0) sums[blockIdx.x] = v[0];
}

void block_sums(const float* in, size_t n, float* sums, int block_size) {
  if (n > 0) piece_sum<<<(n - 1) / block_size + 1, block_size, 4 * block_size>>>(in, n, sums);
}
