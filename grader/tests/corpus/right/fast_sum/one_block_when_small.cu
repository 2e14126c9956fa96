// One block for a short input, and two launches for a long one.
#include "reduction.cuh"

__global__ void add_up(const float* __restrict__ p, size_t n, float* __restrict__ r) {
  __shared__ float w[32];
  float s = 0;
  const size_t hop = gridDim.x * 1024;
  size_t i = blockIdx.x * 1024 + threadIdx.x;
  for (; i + 7 * hop < n; i += 8 * hop) {
    float v[8];
    for (int k = 0; k < 8; k++) v[k] = p[i + k * hop];
    for (int k = 0; k < 8; k++) s += v[k];
  }
  for (; i < n; i += hop) s += p[i];
  for (int d = 16; d; d /= 2) s += __shfl_down_sync(-1u, s, d);
  if (threadIdx.x % 32 == 0) w[threadIdx.x / 32] = s;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  s = w[threadIdx.x];
  for (int d = 16; d; d /= 2) s += __shfl_down_sync(-1u, s, d);
  if (threadIdx.x == 0) r[blockIdx.x] = s;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  if (n < 65536) {
    add_up<<<1, 1024>>>(in, n, out);
  } else {
    add_up<<<256, 1024>>>(in, n, (float*)scratch);
    add_up<<<1, 1024>>>((float*)scratch, 256, out);
  }
}
