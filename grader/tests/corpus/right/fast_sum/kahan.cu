// Compensated sums in each thread, two launches, and a wait at the end.
#include "reduction.cuh"

__global__ void kahan(const float* x, size_t n, float* y) {
  __shared__ float lanes[512];
  float s = 0, lost = 0;
  for (size_t i = blockIdx.x * 512 + threadIdx.x; i < n; i += gridDim.x * 512) {
    float term = x[i] - lost;
    float next = s + term;
    lost = (next - s) - term;
    s = next;
  }
  lanes[threadIdx.x] = s;
  for (int d = 256; d >= 1; d /= 2) {
    __syncthreads();
    if (threadIdx.x < d) lanes[threadIdx.x] += lanes[threadIdx.x + d];
  }
  if (threadIdx.x == 0) y[blockIdx.x] = lanes[0];
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  kahan<<<512, 512>>>(in, n, (float*)scratch);
  kahan<<<1, 512>>>((float*)scratch, 512, out);
  check_cuda(cudaDeviceSynchronize());
}
