// Thread 0 adds its block's values, one after another.
#include "reduction.cuh"

__global__ void partial(const float* in, size_t n, float* out) {
  __shared__ float s[256];
  float v = 0;
  for (size_t i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) v += in[i];
  s[threadIdx.x] = v;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int t = 1; t < 256; t++) v += s[t];
  out[blockIdx.x] = v;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  const int blocks = min(n / 256 + 1, (size_t)2048);
  partial<<<blocks, 256>>>(in, n, (float*)scratch);
  partial<<<1, 256>>>((float*)scratch, blocks, out);
}
