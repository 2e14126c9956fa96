// A tile with a halo in shared memory. Each thread works out kEach results, one above the other.
#include "convolution.cuh"

__constant__ float filter[kWidth][kWidth];

void set_weights(const float* weights) {
  check_cuda(cudaMemcpyToSymbol(filter, weights, sizeof filter));
}

__device__ float pixel(const float* in, int rows, int columns, int row, int column) {
  return row >= 0 && row < rows && column >= 0 && column < columns ? in[row * columns + column] : 0;
}

constexpr int kEach = 8;
constexpr int kTileRows = 8 * kEach;

__global__ void apply(const float* in, float* out, int rows, int columns) {
  __shared__ float tile[kTileRows + 2 * kRadius][32 + 2 * kRadius];
  const int top = blockIdx.y * kTileRows, left = blockIdx.x * 32;
  for (int y = threadIdx.y; y < kTileRows + 2 * kRadius; y += 8) {
    for (int x = threadIdx.x; x < 32 + 2 * kRadius; x += 32)
      tile[y][x] = pixel(in, rows, columns, top + y - kRadius, left + x - kRadius);
  }
  __syncthreads();
  const int y = threadIdx.y * kEach, x = threadIdx.x;
  float sums[kEach] = {};
#pragma unroll
  for (int p = 0; p < kEach; ++p) {
    for (int i = 0; i < kWidth; ++i) {
      for (int j = 0; j < kWidth; ++j) sums[p] += filter[i][j] * tile[y + p + i][x + j];
    }
  }
  for (int p = 0; p < kEach; ++p) {
    if (top + y + p < rows && left + x < columns) out[(top + y + p) * columns + left + x] = sums[p];
  }
}

void convolve(const float* in, float* out, int rows, int columns) {
  if (rows == 0 || columns == 0) return;
  apply<<<dim3((columns + 31) / 32, (rows + kTileRows - 1) / kTileRows), dim3(32, 8)>>>(
      in, out, rows, columns);
}
