// Each thread keeps 4 x 4 results in registers.
#include "matmul.cuh"

constexpr int kEach = 4;
constexpr int kTile = 16 * kEach;
constexpr int kDepth = 16;

__device__ float element(const float* matrix, int rows, int columns, int row, int column) {
  return row < rows && column < columns ? matrix[row * columns + column] : 0;
}

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float strip_a[kTile][kDepth], strip_b[kDepth][kTile];
  const int y = threadIdx.y, x = threadIdx.x;
  const int row = blockIdx.y * kTile + y, column = blockIdx.x * kTile + x;
  float sums[kEach][kEach] = {};
  for (int start = 0; start < k; start += kDepth) {
    for (int p = 0; p < kEach; ++p) {
      strip_a[y + 16 * p][x] = element(a, m, k, row + 16 * p, start + x);
      strip_b[y][x + 16 * p] = element(b, k, n, start + y, column + 16 * p);
    }
    __syncthreads();
    for (int i = 0; i < kDepth; ++i) {
      for (int p = 0; p < kEach; ++p) {
        for (int q = 0; q < kEach; ++q)
          sums[p][q] += strip_a[y + 16 * p][i] * strip_b[i][x + 16 * q];
      }
    }
    __syncthreads();
  }
  for (int p = 0; p < kEach; ++p) {
    for (int q = 0; q < kEach; ++q) {
      if (row + 16 * p < m && column + 16 * q < n)
        c[(row + 16 * p) * n + column + 16 * q] = sums[p][q];
    }
  }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  if (m == 0 || n == 0) return;
  multiply<<<dim3((n + kTile - 1) / kTile, (m + kTile - 1) / kTile), dim3(16, 16)>>>(a, b, c, m, n,
                                                                                     k);
}
