// A thread for each input element, found by division.
#include "coalescing.cuh"

__global__ void scatter(const float* in, float* out, size_t rows, size_t cols) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * cols) out[i % cols * rows + i / cols] = in[i];
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  scatter<<<rows * cols / 256 + 1, 256>>>(in, out, rows, cols);
}
