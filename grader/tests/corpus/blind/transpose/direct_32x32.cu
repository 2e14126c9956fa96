// No tile, in blocks of 32 by 32.
#include "coalescing.cuh"

__global__ void flip(const float* in, float* out, size_t rows, size_t cols) {
  size_t x = (size_t)blockIdx.x * 32 + threadIdx.x;
  for (size_t y = (size_t)blockIdx.y * 32 + threadIdx.y; y < rows; y += 32 * (size_t)gridDim.y)
    if (x < cols) out[x * rows + y] = in[y * cols + x];
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  flip<<<dim3(cols / 32 + 1, min(rows / 32 + 1, (size_t)60000)), dim3(32, 32)>>>(in, out, rows,
                                                                                 cols);
}
