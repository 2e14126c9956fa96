// Each warp adds its own stretch of the input.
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
  size_t warps = gridDim.x * blockDim.x / 32, length = (n / warps / 32 + 1) * 32;
  size_t start = (threadIdx.x + blockDim.x * blockIdx.x) / 32 * length,
         end = min(n, start + length);
  float own = 0;
  for (size_t i = start + threadIdx.x % 32; i < end; i += 32) own += in[i];
  own = block_total(own);
  if (threadIdx.x == 0) out[blockIdx.x] = own;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  const int blocks = min(n / 2048 + 1, (size_t)1056);
  partial<<<blocks, 256>>>(in, n, (float*)scratch);
  partial<<<1, 256>>>((float*)scratch, blocks, out);
}
