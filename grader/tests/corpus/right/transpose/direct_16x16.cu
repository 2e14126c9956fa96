// No tile, in blocks of 16 x 16.
#include "coalescing.cuh"

__global__ void direct(const float* in, float* out, size_t rows, size_t cols, unsigned across) {
  size_t row = (size_t)(blockIdx.x / across) * 16 + threadIdx.y;
  size_t col = (size_t)(blockIdx.x % across) * 16 + threadIdx.x;
  if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  size_t across = (cols + 15) / 16, down = (rows + 15) / 16;
  if (across * down > 0) direct<<<across * down, dim3(16, 16)>>>(in, out, rows, cols, across);
}
