// A tree in shared memory for each 2,048 elements.
#include "reduction.cuh"

__global__ void partial(const float* in, size_t n, float* out) {
  __shared__ float s[1024];
  float total = 0;
  for (size_t i = blockIdx.x * 2048ull + threadIdx.x; i - threadIdx.x < n;
       i += gridDim.x * 2048ull) {
    s[threadIdx.x] = (i < n ? in[i] : 0) + (i + 1024 < n ? in[i + 1024] : 0);
    __syncthreads();
    for (int half = 512; half >= 1; half >>= 1) {
      if (threadIdx.x < half) s[threadIdx.x] += s[threadIdx.x + half];
      __syncthreads();
    }
    if (threadIdx.x == 0) total += s[0];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = total;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  const int blocks = min(n / 2048 + 1, (size_t)32768);
  partial<<<blocks, 1024>>>(in, n, (float*)scratch);
  partial<<<1, 1024>>>((float*)scratch, blocks, out);
}
