// Four running sums a thread.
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
  size_t step = blockDim.x * gridDim.x, i = blockIdx.x * blockDim.x + threadIdx.x;
  float a = 0, b = 0, c = 0, d = 0;
  for (; i + 3 * step < n; i += 4 * step) {
    a += in[i];
    b += in[i + step];
    c += in[i + 2 * step];
    d += in[i + 3 * step];
  }
  for (; i < n; i += step) a += in[i];
  a = block_total((a + b) + (c + d));
  if (threadIdx.x == 0) out[blockIdx.x] = a;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  const int blocks = 1056;
  partial<<<blocks, 256>>>(in, n, (float*)scratch);
  partial<<<1, 256>>>((float*)scratch, blocks, out);
}
