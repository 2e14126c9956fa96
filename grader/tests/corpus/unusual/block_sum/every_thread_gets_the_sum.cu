// A butterfly between two halves of the shared array: all threads add at every level.
#include "reduction.cuh"

__global__ void butterfly(const float* in, size_t n, float* sums) {
  extern __shared__ float both[];
  float* from = both;
  float* to = both + blockDim.x;
  const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  from[threadIdx.x] = i < n ? in[i] : 0;
  for (unsigned bit = 1; bit < blockDim.x; bit *= 2) {
    __syncthreads();
    to[threadIdx.x] = from[threadIdx.x] + from[threadIdx.x ^ bit];
    float* const other = from;
    from = to;
    to = other;
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = from[0];
}

void block_sums(const float* in, size_t n, float* sums, int block_size) {
  if (n > 0) butterfly<<<(n - 1) / block_size + 1, block_size, 8 * block_size>>>(in, n, sums);
}
