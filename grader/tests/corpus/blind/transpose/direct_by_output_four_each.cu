// No tile: writes are coalesced, and each thread moves four elements.
#include "coalescing.cuh"

__global__ void flip(const float* __restrict__ in, float* __restrict__ out, size_t rows,
                     size_t cols) {
  size_t r = (size_t)blockIdx.x * 32 + threadIdx.x;
  if (r >= rows) return;
  for (size_t left = (size_t)blockIdx.y * 32; left < cols; left += 32 * (size_t)gridDim.y)
    for (int j = 0; j < 32; j += 8) {
      size_t c = left + threadIdx.y + j;
      if (c < cols) out[c * rows + r] = in[r * cols + c];
    }
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  flip<<<dim3(rows / 32 + 1, min(cols / 32 + 1, (size_t)60000)), dim3(32, 8)>>>(in, out, rows,
                                                                                cols);
}
