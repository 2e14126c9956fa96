// No tile: each block copies rows of the input.
#include "coalescing.cuh"

__global__ void flip(const float* in, float* out, size_t rows, size_t cols) {
  for (size_t row = blockIdx.y; row < rows; row += gridDim.y)
    for (size_t col = (size_t)blockIdx.x * 256 + threadIdx.x; col < cols;
         col += (size_t)gridDim.x * 256)
      out[col * rows + row] = in[row * cols + col];
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  flip<<<dim3(cols / 8193 + 1, min(rows + 1, (size_t)65535)), 256>>>(in, out, rows, cols);
}
