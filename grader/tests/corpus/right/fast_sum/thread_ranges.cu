// Each thread adds a range of its own, so no load is coalesced.
#include "reduction.cuh"

__global__ void ranges(const float* in, size_t n, float* out) {
  __shared__ float sh[256];
  size_t workers = gridDim.x * 256;
  size_t each = (n + workers - 1) / workers;
  size_t from = (blockIdx.x * 256 + threadIdx.x) * each;
  float sum = 0;
  for (size_t i = from; i < from + each && i < n; i++) sum += in[i];
  sh[threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.x > 0) return;
  for (int t = 1; t < 256; t++) sum += sh[t];
  out[blockIdx.x] = sum;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  ranges<<<1024, 256>>>(in, n, (float*)scratch);
  ranges<<<1, 256>>>((float*)scratch, 1024, out);
}
