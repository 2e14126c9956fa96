// No tile: a block reads columns, and L1 keeps the sectors it shares.
#include "coalescing.cuh"

__global__ void by_columns(const float* __restrict__ in, float* __restrict__ out, size_t rows,
                           size_t cols, unsigned down) {
  size_t r = (size_t)(blockIdx.x % down) * 32 + threadIdx.x;
  size_t c = (size_t)(blockIdx.x / down) * 8 + threadIdx.y;
  if (r < rows && c < cols) out[c * rows + r] = in[r * cols + c];
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  size_t down = (rows + 31) / 32, across = (cols + 7) / 8;
  if (down && across) by_columns<<<down * across, dim3(32, 8)>>>(in, out, rows, cols, down);
}
