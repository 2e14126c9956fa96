// The smallest grid, whose long loop has barriers in it.
#include "reduction.cuh"

constexpr int kThreads = 128;
constexpr int kEach = 8;

__global__ void tile_by_tile(const float* in, size_t n, float* out) {
  __shared__ float tree[kThreads];
  float total = 0;
  for (size_t start = 0; start < n; start += kThreads * kEach) {
    float mine = 0;
    for (int k = 0; k < kEach; ++k) {
      const size_t i = start + k * kThreads + threadIdx.x;
      if (i < n) mine += in[i];
    }
    tree[threadIdx.x] = mine;
    for (int width = blockDim.x / 2; width > 0; width /= 2) {
      __syncthreads();
      if (threadIdx.x < width) tree[threadIdx.x] += tree[threadIdx.x + width];
    }
    if (threadIdx.x == 0) total += tree[0];
    __syncthreads();
  }
  if (threadIdx.x == 0) *out = total;
}

void fast_sum(const float* in, size_t n, float* out, void*) {
  tile_by_tile<<<1, kThreads>>>(in, n, out);
}
