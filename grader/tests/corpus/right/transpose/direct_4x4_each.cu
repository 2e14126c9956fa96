// Each thread moves a square of 4 by 4 through its registers.
#include "coalescing.cuh"

__global__ void turn(const float* __restrict__ in, float* __restrict__ out, size_t rows,
                     size_t cols) {
  size_t c0 = 4 * ((size_t)blockIdx.x * 16 + threadIdx.x);
  for (size_t r0 = 4 * ((size_t)blockIdx.y * 16 + threadIdx.y); r0 < rows;
       r0 += (size_t)gridDim.y * 64) {
    for (int c = 0; c < 4; c++)
      for (int r = 0; r < 4; r++)
        if (r0 + r < rows && c0 + c < cols)
          out[(c0 + c) * rows + r0 + r] = in[(r0 + r) * cols + c0 + c];
  }
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  turn<<<dim3(cols / 64 + 1, min(rows / 64 + 1, (size_t)65535)), dim3(16, 16)>>>(in, out, rows,
                                                                                 cols);
}
