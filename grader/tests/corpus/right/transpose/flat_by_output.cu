// A thread for each output element: writes rows, reads columns.
#include "coalescing.cuh"

__global__ void gather(const float* src, float* dst, size_t height, size_t width) {
  size_t o = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (o >= height * width) return;
  size_t col = o / height, row = o % height;
  dst[o] = src[row * width + col];
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  gather<<<rows * cols / 256 + 1, 256>>>(in, out, rows, cols);
}
