// One launch, whose counter lies in the scratch and is cleared by a memset.
#include "reduction.cuh"

struct Workspace {
  unsigned done;
  float partial[1024];
};

__device__ float blockTotal(float v) {
  __shared__ float sh[256];
  sh[threadIdx.x] = v;
  for (int s = 128; s > 0; s >>= 1) {
    __syncthreads();
    if (threadIdx.x < s) sh[threadIdx.x] += sh[threadIdx.x + s];
  }
  return threadIdx.x == 0 ? sh[0] : 0;
}

__global__ void onePass(const float* in, size_t n, float* out, Workspace* w) {
  __shared__ bool amLast;
  volatile float* partial = w->partial;
  float v = 0;
#pragma unroll 4
  for (size_t i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) v += in[i];
  v = blockTotal(v);
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = v;
    __threadfence();
    amLast = atomicAdd(&w->done, 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (!amLast) return;
  v = 0;
  for (unsigned b = threadIdx.x; b < gridDim.x; b += 256) v += partial[b];
  v = blockTotal(v);
  if (threadIdx.x == 0) *out = v;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  check_cuda(cudaMemsetAsync(scratch, 0, sizeof(unsigned)));
  onePass<<<min(n / 1024 + 1, (size_t)1024), 256>>>(in, n, out, (Workspace*)scratch);
}
