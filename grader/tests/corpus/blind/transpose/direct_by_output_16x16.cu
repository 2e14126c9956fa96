// No tile: neighbouring threads write neighbouring elements.
#include "coalescing.cuh"

__global__ void flip(const float* in, float* out, size_t rows, size_t cols, unsigned down) {
  size_t row = (size_t)(blockIdx.x % down) * 16 + threadIdx.x,
         col = (size_t)(blockIdx.x / down) * 16 + threadIdx.y;
  if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  size_t down = rows / 16 + 1;
  flip<<<down*(cols / 16 + 1), dim3(16, 16)>>>(in, out, rows, cols, down);
}
