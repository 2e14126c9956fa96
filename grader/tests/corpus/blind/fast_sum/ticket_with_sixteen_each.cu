// Sixteen elements a thread, and the last block finishes.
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

__device__ unsigned arrived;

__global__ void whole(const float* __restrict__ in, size_t n, float* out, float* sums) {
  __shared__ unsigned ticket;
  float own = 0;
  for (size_t start = 4096 * (size_t)blockIdx.x + threadIdx.x; start < n;
       start += 4096 * (size_t)gridDim.x) {
#pragma unroll
    for (int k = 0; k < 16; k++) own += start + 256 * k < n ? in[start + 256 * k] : 0.f;
  }
  own = block_total(own);
  if (threadIdx.x == 0) {
    sums[blockIdx.x] = own;
    __threadfence();
    ticket = atomicInc(&arrived, gridDim.x - 1);
  }
  __syncthreads();
  if (ticket != gridDim.x - 1) return;
  own = 0;
  for (int i = threadIdx.x; i < gridDim.x; i += 256) own += __ldcg(sums + i);
  own = block_total(own);
  if (threadIdx.x == 0) *out = own;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  whole<<<min(n / 4096 + 1, (size_t)2048), 256>>>(in, n, out, (float*)scratch);
}
