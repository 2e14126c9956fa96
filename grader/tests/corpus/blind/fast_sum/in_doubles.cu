// Each thread adds in a double.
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
  double own = 0;
  for (size_t i = threadIdx.x + (size_t)blockDim.x * blockIdx.x; i < n;
       i += (size_t)blockDim.x * gridDim.x)
    own += in[i];
  float total = block_total((float)own);
  if (threadIdx.x == 0) out[blockIdx.x] = total;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  const int blocks = min(n / 256 + 1, (size_t)8192);
  partial<<<blocks, 256>>>(in, n, (float*)scratch);
  partial<<<1, 1024>>>((float*)scratch, blocks, out);
}
