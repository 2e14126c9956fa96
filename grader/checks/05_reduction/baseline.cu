#include <cstddef>

// Shrinks its input 128 times, so it is launched until one sum is left.
extern "C" __global__ void baseline_tree_sum(const float* in, std::size_t n, float* sums) {
  __shared__ float tree[128];
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  tree[threadIdx.x] = i < n ? in[i] : 0;
  for (unsigned width = blockDim.x / 2; width > 0; width /= 2) {
    __syncthreads();
    if (threadIdx.x < width) tree[threadIdx.x] += tree[threadIdx.x + width];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = tree[0];
}
