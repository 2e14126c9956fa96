// Plain loads, and the last block finishes.
#include "reduction.cuh"

__device__ float block_total(float v) {
  __shared__ float of_warp[32];
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = v;
  __syncthreads();
  if (threadIdx.x >= 32) return 0;
  v = threadIdx.x < blockDim.x / 32 ? of_warp[threadIdx.x] : 0;
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
  return v;
}

__device__ unsigned finished;

__global__ void once(const float* in, size_t n, float* out, float* sums) {
  __shared__ bool is_last;
  float v = 0;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    v += in[i];
  v = block_total(v);
  if (threadIdx.x == 0) {
    sums[blockIdx.x] = v;
    __threadfence();
    is_last = atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (is_last) {
    v = block_total(threadIdx.x < gridDim.x ? ((volatile float*)sums)[threadIdx.x] : 0.f);
    if (threadIdx.x == 0) *out = v;
  }
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  once<<<min(n / 1024 + 1, (size_t)264), 1024>>>(in, n, out, (float*)scratch);
}
