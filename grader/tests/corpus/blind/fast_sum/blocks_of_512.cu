// At most 1,024 blocks of 512 threads, and a second launch.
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
  float own = 0;
  for (size_t i = threadIdx.x + (size_t)blockDim.x * blockIdx.x; i < n;
       i += (size_t)blockDim.x * gridDim.x)
    own += in[i];
  own = block_total(own);
  if (threadIdx.x == 0) out[blockIdx.x] = own;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  const int blocks = min((n + 512) / 512, (size_t)1024);
  partial<<<blocks, 512>>>(in, n, (float*)scratch);
  partial<<<1, 512>>>((float*)scratch, blocks, out);
}
