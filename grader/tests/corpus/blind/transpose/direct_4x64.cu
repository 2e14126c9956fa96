// No tile, in blocks that are 4 wide and 64 high.
#include "coalescing.cuh"

__global__ void flip(const float* in, float* out, size_t rows, size_t cols) {
  size_t x = (size_t)blockIdx.x * 4 + threadIdx.x;
  if (x >= cols) return;
  for (size_t y = (size_t)blockIdx.y * 64 + threadIdx.y; y < rows; y += 64 * (size_t)gridDim.y)
    out[x * rows + y] = in[y * cols + x];
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  flip<<<dim3(cols / 4 + 1, min(rows / 64 + 1, (size_t)60000)), dim3(4, 64)>>>(in, out, rows, cols);
}
