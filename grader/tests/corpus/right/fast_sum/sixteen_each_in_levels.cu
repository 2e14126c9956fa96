// Sixteen elements a thread, level after level.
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

__global__ void level(const float* in, size_t n, float* out) {
  float v = 0;
  for (size_t base = blockIdx.x * 4096ull; base < n; base += gridDim.x * 4096ull) {
    for (int k = 0; k < 16; k++) {
      size_t i = base + k * 256 + threadIdx.x;
      if (i < n) v += in[i];
    }
  }
  v = block_total(v);
  if (threadIdx.x == 0) out[blockIdx.x] = v;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  float* next = (float*)scratch;
  while (n > 4096) {
    size_t blocks = min((n + 4095) / 4096, (size_t)131072);
    level<<<blocks, 256>>>(in, n, next);
    in = next;
    n = blocks;
    next += blocks;
  }
  level<<<1, 256>>>(in, n, out);
}
