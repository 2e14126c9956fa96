// Each thread adds four neighbouring floats in each trip.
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
  float v = 0;
  for (size_t i = 4 * (blockIdx.x * blockDim.x + threadIdx.x); i < n;
       i += 4 * blockDim.x * gridDim.x)
    for (int k = 0; k < 4; k++)
      if (i + k < n) v += in[i + k];
  v = block_total(v);
  if (threadIdx.x == 0) out[blockIdx.x] = v;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  const int blocks = min(n / 1024 + 1, (size_t)1024);
  partial<<<blocks, 256>>>(in, n, (float*)scratch);
  partial<<<1, 256>>>((float*)scratch, blocks, out);
}
