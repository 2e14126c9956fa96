// The first tree of every tutorial: interleaved threads.
#include "reduction.cuh"

__global__ void reduce0(const float* g_idata, float* g_odata, size_t n) {
  extern __shared__ float sdata[];
  unsigned tid = threadIdx.x;
  size_t i = (size_t)blockIdx.x * blockDim.x + tid;
  sdata[tid] = i < n ? g_idata[i] : 0;
  __syncthreads();  // loaded
  for (unsigned s = 1; s < blockDim.x; s *= 2) {
    if (tid % (2 * s) == 0) {
      sdata[tid] += sdata[tid + s];
    }
    __syncthreads();  // level done
  }
  if (tid == 0) g_odata[blockIdx.x] = sdata[0];
}

void block_sums(const float* in, size_t n, float* sums, int block_size) {
  if (n == 0) return;
  int blocks = (n + block_size - 1) / block_size;
  size_t smem = block_size * sizeof(float);
  reduce0<<<blocks, block_size, smem>>>(in, sums, n);
}
