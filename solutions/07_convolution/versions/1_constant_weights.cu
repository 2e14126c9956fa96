// One thread for each pixel, with no shared memory.
#include "convolution.cuh"

__constant__ float filter[kWidth][kWidth];

void set_weights(const float* weights) {
  check_cuda(cudaMemcpyToSymbol(filter, weights, sizeof filter));
}

__device__ float pixel(const float* in, int rows, int columns, int row, int column) {
  return row >= 0 && row < rows && column >= 0 && column < columns ? in[row * columns + column] : 0;
}

__global__ void apply(const float* in, float* out, int rows, int columns) {
  const int row = blockIdx.y * 8 + threadIdx.y, column = blockIdx.x * 32 + threadIdx.x;
  if (row >= rows || column >= columns) return;
  float sum = 0;
  for (int i = 0; i < kWidth; ++i) {
    for (int j = 0; j < kWidth; ++j)
      sum += filter[i][j] * pixel(in, rows, columns, row + i - kRadius, column + j - kRadius);
  }
  out[row * columns + column] = sum;
}

void convolve(const float* in, float* out, int rows, int columns) {
  apply<<<dim3(columns / 32 + 1, rows / 8 + 1), dim3(32, 8)>>>(in, out, rows, columns);
}
