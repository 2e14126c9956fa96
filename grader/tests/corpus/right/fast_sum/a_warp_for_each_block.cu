// Blocks of one warp, so that no barrier is needed.
#include "reduction.cuh"

__global__ void partial(const float* in, size_t n, float* out) {
  float v = 0;
  for (size_t i = blockIdx.x * 32 + threadIdx.x; i < n; i += 32 * gridDim.x) v += in[i];
  for (int d = 1; d < 32; d *= 2) v += __shfl_xor_sync(~0u, v, d);
  if (threadIdx.x == 0) out[blockIdx.x] = v;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  const int blocks = min(n / 32 + 1, (size_t)4096);
  partial<<<blocks, 32>>>(in, n, (float*)scratch);
  partial<<<1, 32>>>((float*)scratch, blocks, out);
}
