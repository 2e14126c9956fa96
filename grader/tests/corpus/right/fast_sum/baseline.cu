// The baseline, handed in as it is. Its partial sums outgrow the scratch, so it has its own.
#include "reduction.cuh"

__device__ float levels[36 << 20];

__global__ void tree_sum(const float* in, size_t n, float* sums) {
  __shared__ float tree[128];
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  tree[threadIdx.x] = i < n ? in[i] : 0;
  for (unsigned width = blockDim.x / 2; width > 0; width /= 2) {
    __syncthreads();
    if (threadIdx.x < width) tree[threadIdx.x] += tree[threadIdx.x + width];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = tree[0];
}

void fast_sum(const float* in, size_t n, float* out, void*) {
  float* next;
  check_cuda(cudaGetSymbolAddress((void**)&next, levels));
  while (n > 128) {
    size_t blocks = (n + 127) / 128;
    tree_sum<<<blocks, 128>>>(in, n, next);
    in = next;
    next += blocks;
    n = blocks;
  }
  tree_sum<<<1, 128>>>(in, n, out);
}
