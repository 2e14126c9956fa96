// float4 loads, and the last block finishes.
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

__device__ unsigned tickets = 0;

__global__ void all(const float* in, size_t n, float* out, volatile float* sums) {
  __shared__ bool last;
  size_t id = blockIdx.x * blockDim.x + threadIdx.x, step = gridDim.x * blockDim.x;
  size_t quads = (size_t)in % 16 ? 0 : n / 4;
  float v = 0;
#pragma unroll 2
  for (size_t i = id; i < quads; i += step) {
    float4 q = ((const float4*)in)[i];
    v += (q.x + q.y) + (q.z + q.w);
  }
  for (size_t i = 4 * quads + id; i < n; i += step) v += in[i];
  v = block_total(v);
  if (threadIdx.x == 0) {
    sums[blockIdx.x] = v;
    __threadfence();
    last = atomicInc(&tickets, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (!last) return;
  v = block_total(threadIdx.x < gridDim.x ? sums[threadIdx.x] : 0.f);
  if (threadIdx.x == 0) *out = v;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  all<<<min(n / 2048 + 1, (size_t)512), 512>>>(in, n, out, (float*)scratch);
}
