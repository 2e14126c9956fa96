// A tree with `%` for each 1,024 elements.
#include "reduction.cuh"

__global__ void partial(const float* in, size_t n, float* out) {
  __shared__ float sums[256];
  float total = 0;
  for (size_t start = 1024 * (size_t)blockIdx.x; start < n; start += 1024 * (size_t)gridDim.x) {
    float own = 0;
    for (size_t i = start + threadIdx.x; i < min(n, start + 1024); i += 256) own += in[i];
    sums[threadIdx.x] = own;
    __syncthreads();
    for (int step = 1; step < blockDim.x; step *= 2) {
      if (threadIdx.x % (2 * step) == 0) sums[threadIdx.x] += sums[threadIdx.x + step];
      __syncthreads();
    }
    if (threadIdx.x == 0) total += sums[0];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = total;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  const int blocks = min(n / 1024 + 1, (size_t)8192);
  partial<<<blocks, 256>>>(in, n, (float*)scratch);
  partial<<<1, 256>>>((float*)scratch, blocks, out);
}
