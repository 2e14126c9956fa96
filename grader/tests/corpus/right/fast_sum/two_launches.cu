// A fixed grid strides and ends in a shared tree; one block adds the partial sums.
#include "reduction.cuh"

const int THREADS = 256;
const int BLOCKS = 1024;

__global__ void sumKernel(const float* in, size_t n, float* result) {
  __shared__ float cache[THREADS];
  float acc = 0.0f;
  for (size_t i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) {
    acc += in[i];
  }
  cache[threadIdx.x] = acc;
  __syncthreads();
  for (int half = THREADS / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) cache[threadIdx.x] += cache[threadIdx.x + half];
    __syncthreads();  // next level
  }
  if (threadIdx.x == 0) result[blockIdx.x] = cache[0];
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  float* partials = (float*)scratch;
  sumKernel<<<BLOCKS, THREADS>>>(in, n, partials);
  sumKernel<<<1, THREADS>>>(partials, BLOCKS, out);
}
