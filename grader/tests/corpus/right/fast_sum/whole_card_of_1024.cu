// 132 blocks of 1,024 threads, with float4 loads.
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
  size_t head = min(n, (16 - (size_t)in % 16) % 16 / 4), quads = (n - head) / 4;
  size_t id = blockIdx.x * blockDim.x + threadIdx.x;
  float v = id < head ? in[id] : 0;
  for (size_t i = id; i < quads; i += gridDim.x * blockDim.x) {
    float4 q = ((const float4*)(in + head))[i];
    v += q.x + q.y + q.z + q.w;
  }
  if (head + 4 * quads + id < n) v += in[head + 4 * quads + id];
  v = block_total(v);
  if (threadIdx.x == 0) out[blockIdx.x] = v;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  const int blocks = 132;
  partial<<<blocks, 1024>>>(in, n, (float*)scratch);
  partial<<<1, 256>>>((float*)scratch, blocks, out);
}
