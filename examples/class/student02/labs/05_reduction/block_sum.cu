// A sample submission: it reads past the end, and adds before the other threads have stored.
#include "reduction.cuh"

__global__ void add_piece(const float* in, float* sums) {
  extern __shared__ float piece[];
  piece[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
  if (threadIdx.x != 0) return;
  float sum = 0;
  for (unsigned t = 0; t < blockDim.x; ++t) sum += piece[t];
  sums[blockIdx.x] = sum;
}

void block_sums(const float* in, std::size_t n, float* sums, int block_size) {
  if (n > 0) add_piece<<<(n - 1) / block_size + 1, block_size, block_size * 4>>>(in, sums);
}
