// Two launches, the first of only 128 blocks.
#include "reduction.cuh"

__device__ float warpTotal(float v) {
  for (int mask = 16; mask; mask >>= 1) v += __shfl_xor_sync(~0u, v, mask);
  return v;
}

__global__ void stage(const float* data, size_t count, float* totals) {
  __shared__ float perWarp[8];
  float v = 0;
  for (size_t k = blockIdx.x * 256 + threadIdx.x; k < count; k += gridDim.x * 256) v += data[k];
  v = warpTotal(v);
  if ((threadIdx.x & 31) == 0) perWarp[threadIdx.x >> 5] = v;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int w = 1; w < 8; w++) v += perWarp[w];
  totals[blockIdx.x] = v;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  stage<<<128, 256>>>(in, n, (float*)scratch);
  stage<<<1, 256>>>((float*)scratch, 128, out);
}
