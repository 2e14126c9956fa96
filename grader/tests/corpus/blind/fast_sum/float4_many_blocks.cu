// One float4 a thread, in up to 65,536 blocks.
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
  size_t quads = ((size_t)in & 15) ? 0 : n / 4;
  float v = 0;
  for (size_t i = id; i < quads; i += all) {
    float4 q = ((const float4*)in)[i];
    v += q.x + q.y + q.z + q.w;
  }
  for (size_t i = 4 * quads + id; i < n; i += all) v += in[i];
  v = block_total(v);
  if (threadIdx.x == 0) out[blockIdx.x] = v;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  const int blocks = min(n / 1024 + 1, (size_t)65536);
  partial<<<blocks, 256>>>(in, n, (float*)scratch);
  partial<<<1, 1024>>>((float*)scratch, blocks, out);
}
