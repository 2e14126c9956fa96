// The baseline, with a loop for tall matrices: reads rows, writes columns.
#include "coalescing.cuh"

__global__ void naive(const float* in, float* out, size_t rows, size_t cols) {
  size_t c = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (c >= cols) return;
  for (size_t r = blockIdx.y * blockDim.y + threadIdx.y; r < rows; r += gridDim.y * blockDim.y) {
    out[c * rows + r] = in[r * cols + c];
  }
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  if (rows == 0 || cols == 0) return;
  dim3 grid((cols + 31) / 32, min((rows + 7) / 8, (size_t)65535));
  naive<<<grid, dim3(32, 8)>>>(in, out, rows, cols);
}
