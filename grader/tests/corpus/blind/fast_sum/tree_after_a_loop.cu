// A loop, and then a tree in shared memory.
#include "reduction.cuh"

__global__ void partial(const float* in, size_t n, float* out) {
  __shared__ float sums[256];
  float own = 0;
  for (size_t i = threadIdx.x + 256 * (size_t)blockIdx.x; i < n; i += 256 * (size_t)gridDim.x)
    own += in[i];
  sums[threadIdx.x] = own;
  for (int half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  const int blocks = min(n / 256 + 1, (size_t)16384);
  partial<<<blocks, 256>>>(in, n, (float*)scratch);
  partial<<<1, 256>>>((float*)scratch, blocks, out);
}
