// At most 16 blocks, each of which takes piece after piece.
#include "reduction.cuh"

__global__ void many_pieces(const float* in, size_t n, float* sums) {
  extern __shared__ double acc[];
  for (size_t p = blockIdx.x; p * blockDim.x < n; p += gridDim.x) {
    const size_t i = p * blockDim.x + threadIdx.x;
    acc[threadIdx.x] = i < n ? in[i] : 0.0;
    __syncthreads();
    for (unsigned step = 1; step < blockDim.x; step <<= 1) {
      const unsigned slot = 2 * step * threadIdx.x;
      if (slot < blockDim.x) acc[slot] += acc[slot + step];
      __syncthreads();
    }
    if (threadIdx.x == 0) sums[p] = acc[0];
  }
}

void block_sums(const float* in, size_t n, float* sums, int block_size) {
  many_pieces<<<16, block_size, block_size * sizeof(double)>>>(in, n, sums);
  check_cuda(cudaGetLastError());
}
