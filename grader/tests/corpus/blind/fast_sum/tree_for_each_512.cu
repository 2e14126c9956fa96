// A tree for each 512 elements, with the first addition done while loading.
#include "reduction.cuh"

__global__ void partial(const float* in, size_t n, float* out) {
  __shared__ float sums[256];
  float total = 0;
  for (size_t start = 512 * (size_t)blockIdx.x; start < n; start += 512 * (size_t)gridDim.x) {
    size_t i = start + threadIdx.x;
    sums[threadIdx.x] = (i < n ? in[i] : 0) + (i + 256 < n ? in[i + 256] : 0);
    __syncthreads();
#pragma unroll
    for (int half = 128; half > 0; half /= 2) {
      if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
      __syncthreads();
    }
    if (threadIdx.x == 0) total += sums[0];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = total;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  const int blocks = min(n / 512 + 1, (size_t)4096);
  partial<<<blocks, 256>>>(in, n, (float*)scratch);
  partial<<<1, 256>>>((float*)scratch, blocks, out);
}
