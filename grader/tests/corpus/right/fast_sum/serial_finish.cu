// A good first launch, and then a single thread adds 2,048 partial sums.
#include "reduction.cuh"

__global__ void firstPass(const float* in, size_t n, float* partial) {
  __shared__ float tmp[128];
  int t = threadIdx.x;
  float s = 0;
  for (size_t i = blockIdx.x * 128 + t; i < n; i += gridDim.x * 128) s += in[i];
  tmp[t] = s;
  __syncthreads();
  if (t >= 32) return;
  s = tmp[t] + tmp[t + 32] + tmp[t + 64] + tmp[t + 96];
  for (int o = 16; o > 0; o /= 2) s += __shfl_down_sync(0xffffffff, s, o);
  if (t == 0) partial[blockIdx.x] = s;
}

__global__ void lastPass(const float* partial, int count, float* out) {
  float s = 0;
  for (int i = 0; i < count; i++) s += partial[i];
  *out = s;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  firstPass<<<2048, 128>>>(in, n, (float*)scratch);
  lastPass<<<1, 1>>>((float*)scratch, 2048, out);
}
