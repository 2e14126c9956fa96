// Pairs of floats where the pointer allows it.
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

__global__ void partial(const float* in, size_t n, float* out) {
  size_t id = blockIdx.x * blockDim.x + threadIdx.x, all = gridDim.x * blockDim.x;
  size_t pairs = (size_t)in % 8 ? 0 : n / 2;
  float v = 0;
  for (size_t i = id; i < pairs; i += all) {
    float2 p = ((const float2*)in)[i];
    v += p.x + p.y;
  }
  for (size_t i = 2 * pairs + id; i < n; i += all) v += in[i];
  v = block_total(v);
  if (threadIdx.x == 0) out[blockIdx.x] = v;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  const int blocks = min(n / 2048 + 1, (size_t)2048);
  partial<<<blocks, 256>>>(in, n, (float*)scratch);
  partial<<<1, 512>>>((float*)scratch, blocks, out);
}
