// Loads of float4 in 528 blocks of 512 threads.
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
  size_t id = threadIdx.x + blockDim.x * blockIdx.x, threads = blockDim.x * gridDim.x,
         done = (size_t)in % 16 == 0 ? n - n % 4 : 0;
  float own = 0;
  for (size_t i = 4 * id; i < done; i += 4 * threads) {
    float4 four = *reinterpret_cast<const float4*>(in + i);
    own += (four.x + four.y) + (four.z + four.w);
  }
  for (size_t i = done + id; i < n; i += threads) own += in[i];
  own = block_total(own);
  if (threadIdx.x == 0) out[blockIdx.x] = own;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  const int blocks = min(n / 2048 + 1, (size_t)528);
  partial<<<blocks, 512>>>(in, n, (float*)scratch);
  partial<<<1, 512>>>((float*)scratch, blocks, out);
}
