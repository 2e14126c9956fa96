// Threads past the end return at once, and the tree leaves their slots alone.
#include "reduction.cuh"

__global__ void ragged_tree(const float* x, size_t n, float* y) {
  extern __shared__ float node[];
  const size_t origin = (size_t)blockIdx.x * blockDim.x;
  const unsigned length = min(n - origin, (size_t)blockDim.x);
  const unsigned me = threadIdx.x;
  if (me >= length) return;
  node[me] = x[origin + me];
  for (unsigned reach = blockDim.x >> 1; reach != 0; reach >>= 1) {
    __syncthreads();
    if (me < reach && me + reach < length) node[me] += node[me + reach];
  }
  if (me == 0) y[blockIdx.x] = node[0];
}

void block_sums(const float* in, size_t n, float* sums, int block_size) {
  const size_t pieces = n / block_size + (n % block_size != 0);
  if (pieces) ragged_tree<<<pieces, block_size, sizeof(float) * block_size>>>(in, n, sums);
}
