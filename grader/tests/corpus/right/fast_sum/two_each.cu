// A relaunched tree in which each thread starts with two elements.
#include "reduction.cuh"

__global__ void halve(const float* src, size_t len, float* dst) {
  extern __shared__ float part[];
  const unsigned t = threadIdx.x;
  float mine = 0;
  for (size_t i = blockIdx.x * 512ul + t; i < len; i += gridDim.x * 512ul) {
    mine += src[i] + (i + 256 < len ? src[i + 256] : 0);
  }
  part[t] = mine;
  __syncthreads();
  for (unsigned k = blockDim.x >> 1; k; k >>= 1) {
    if (t < k) part[t] += part[t + k];
    __syncthreads();
  }
  if (t == 0) dst[blockIdx.x] = part[0];
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  float* spare = static_cast<float*>(scratch);
  while (n > 512) {
    const size_t blocks = min((n + 511) / 512, 131072ul);
    halve<<<blocks, 256, 1024>>>(in, n, spare);
    in = spare;
    n = blocks;
    spare += blocks;
  }
  halve<<<1, 256, 1024>>>(in, n, out);
}
