// No tile, in blocks that are 8 wide and 32 high.
#include "coalescing.cuh"

__global__ void turn(const float* in, float* out, size_t rows, size_t cols) {
  size_t c = (size_t)blockIdx.x * 8 + threadIdx.x;
  for (size_t r = (size_t)blockIdx.y * 32 + threadIdx.y; r < rows && c < cols;
       r += (size_t)gridDim.y * 32)
    out[c * rows + r] = in[r * cols + c];
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  turn<<<dim3(cols / 8 + 1, min(rows / 32 + 1, (size_t)65535)), dim3(8, 32)>>>(in, out, rows, cols);
}
