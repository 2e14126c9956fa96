// A fixed grid strides over the output.
#include "coalescing.cuh"

__global__ void flip(const float* in, float* out, size_t rows, size_t cols) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < rows * cols;
       i += gridDim.x * blockDim.x)
    out[i] = in[i % rows * cols + i / rows];
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  flip<<<2048, 512>>>(in, out, rows, cols);
}
