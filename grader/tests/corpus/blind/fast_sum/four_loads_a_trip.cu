// Four loads in each trip, a block apart.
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

__global__ void partial(const float* __restrict__ in, size_t n, float* out) {
  float own = 0;
  for (size_t i = threadIdx.x + 1024 * (size_t)blockIdx.x; i < n; i += 1024 * (size_t)gridDim.x) {
    float p = in[i], q = i + 256 < n ? in[i + 256] : 0, r = i + 512 < n ? in[i + 512] : 0,
          s = i + 768 < n ? in[i + 768] : 0;
    own += (p + q) + (r + s);
  }
  own = block_total(own);
  if (threadIdx.x == 0) out[blockIdx.x] = own;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  const int blocks = min(n / 1024 + 1, (size_t)4096);
  partial<<<blocks, 256>>>(in, n, (float*)scratch);
  partial<<<1, 256>>>((float*)scratch, blocks, out);
}
