// Each warp writes its own sum, with no shared memory.
#include "reduction.cuh"

__global__ void partial(const float* in, size_t n, float* out) {
  size_t id = threadIdx.x + blockDim.x * blockIdx.x;
  float own = 0;
#pragma unroll 4
  for (size_t i = id; i < n; i += blockDim.x * gridDim.x) own += in[i];
  for (int mask = 16; mask > 0; mask >>= 1) own += __shfl_xor_sync(0xffffffff, own, mask);
  if (id % 32 == 0) out[id / 32] = own;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  const int blocks = min(n / 1024 + 1, (size_t)1024);
  partial<<<blocks, 256>>>(in, n, (float*)scratch);
  partial<<<1, 32>>>((float*)scratch, 8 * blocks, out);
}
