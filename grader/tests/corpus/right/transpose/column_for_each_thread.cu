// Each thread moves up to 64 elements of one column.
#include "coalescing.cuh"

__global__ void columns(const float* in, float* out, size_t rows, size_t cols) {
  size_t c = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (c >= cols) return;
  for (size_t top = (size_t)blockIdx.y * 64; top < rows; top += (size_t)gridDim.y * 64)
    for (size_t r = top; r < min(rows, top + 64); r++) out[c * rows + r] = in[r * cols + c];
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  columns<<<dim3(cols / 128 + 1, min(rows / 64 + 1, (size_t)65535)), 128>>>(in, out, rows, cols);
}
