// No tile, in blocks that are 64 wide and 4 high.
#include "coalescing.cuh"

__global__ void flip(const float* in, float* out, size_t rows, size_t cols, size_t across) {
  size_t col = blockIdx.x % across * 64 + threadIdx.x, row = blockIdx.x / across * 4 + threadIdx.y;
  if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  size_t across = cols / 64 + 1;
  flip<<<across*(rows / 4 + 1), dim3(64, 4)>>>(in, out, rows, cols, across);
}
