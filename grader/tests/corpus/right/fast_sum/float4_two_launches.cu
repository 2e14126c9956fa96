// float4 loads and shuffles, in two launches.
#include <cstdint>

#include "reduction.cuh"

__device__ inline float shuffle_sum(float x) {
#pragma unroll
  for (int delta = 16; delta > 0; delta >>= 1) x += __shfl_down_sync(0xffffffff, x, delta);
  return x;
}

__global__ void sum4(const float* in, size_t n, float* out) {
  __shared__ float slots[32];
  const size_t id = blockIdx.x * blockDim.x + threadIdx.x, all = gridDim.x * blockDim.x;
  const size_t n4 = (uintptr_t)in % 16 == 0 ? n / 4 : 0;
  float x = 0;
  for (size_t q = id; q < n4; q += all) {
    const float4 v = reinterpret_cast<const float4*>(in)[q];
    x += v.x + v.y + v.z + v.w;
  }
  for (size_t i = 4 * n4 + id; i < n; i += all) x += in[i];
  x = shuffle_sum(x);
  if (threadIdx.x % 32 == 0) slots[threadIdx.x / 32] = x;
  __syncthreads();
  if (threadIdx.x < 32) {
    x = shuffle_sum(threadIdx.x < blockDim.x / 32 ? slots[threadIdx.x] : 0);
    if (threadIdx.x == 0) out[blockIdx.x] = x;
  }
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  const int blocks = min(n / 1024 + 1, size_t(4096));
  sum4<<<blocks, 256>>>(in, n, (float*)scratch);
  sum4<<<1, 256>>>((float*)scratch, blocks, out);
}
