// A strided tree with bank conflicts for every 512 elements; two launches.
#include "reduction.cuh"

#define NT 512

__global__ void pieces(const float* in, size_t n, float* out) {
  __shared__ float s[NT];
  float total = 0;
  for (size_t base = (size_t)blockIdx.x * NT; base < n; base += (size_t)gridDim.x * NT) {
    s[threadIdx.x] = base + threadIdx.x < n ? in[base + threadIdx.x] : 0;
    __syncthreads();
    for (int stride = 1; stride < NT; stride *= 2) {
      int index = 2 * stride * threadIdx.x;
      if (index < NT) s[index] += s[index + stride];
      __syncthreads();
    }
    if (threadIdx.x == 0) total += s[0];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = total;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  size_t blocks = min(n / NT + 1, (size_t)2048);
  pieces<<<blocks, NT>>>(in, n, (float*)scratch);
  pieces<<<1, NT>>>((float*)scratch, blocks, out);
}
