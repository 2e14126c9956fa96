// Three launches, with eight elements a thread at first.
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
#pragma unroll 8
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    v += in[i];
  v = block_total(v);
  if (threadIdx.x == 0) out[blockIdx.x] = v;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  float* first = (float*)scratch;
  size_t blocks = min(n / 2048 + 1, (size_t)32768);
  partial<<<blocks, 256>>>(in, n, first);
  partial<<<32, 256>>>(first, blocks, first + 32768);
  partial<<<1, 32>>>(first + 32768, 32, out);
}
