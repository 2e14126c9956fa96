// A tree in shared memory for blocks of 1,024, and a copy of the result.
#include "reduction.cuh"

__global__ void tree(const float* in, size_t n, float* out) {
  extern __shared__ float s[];
  s[threadIdx.x] = 0;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    s[threadIdx.x] += in[i];
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 0; half >>= 1) {
    if (threadIdx.x < half) s[threadIdx.x] += s[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = s[0];
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  float* sums = (float*)scratch;
  int blocks = min(n / 1024 + 1, (size_t)1024);
  tree<<<blocks, 1024, 4096>>>(in, n, sums);
  tree<<<1, 1024, 4096>>>(sums, blocks, sums + 1024);
  check_cuda(cudaMemcpyAsync(out, sums + 1024, sizeof(float), cudaMemcpyDeviceToDevice));
}
