// A 7 x 7 filter. Done plainly it needs 49 loads for 49 multiply-adds, and the loads set the speed:
//  - The weights are constants with fixed indices, so they need no load at all.
//  - A block copies its tile to shared memory once, with the halo and the zeros around the picture.
//  - A thread works out 4 x 4 results, so 30 wide loads serve 784 multiply-adds.
#include "convolution.cuh"

constexpr int kEach = 4;
constexpr int kTileRows = 32;
constexpr int kTileColumns = 128;
constexpr int kHaloColumns = 4;  // one more than is needed, so that each float4 is aligned
constexpr int kThreads = kTileRows / kEach * kTileColumns / kEach;

__constant__ float filter[kWidth][kWidth];

// Four pixels of a row, with 0 for those outside the picture. `column` is a multiple of 4.
__device__ float4 load_four(const float* in, int rows, int columns, int row, int column) {
  if (row < 0 || row >= rows || column < 0 || column >= columns) return {};
  const float* first = in + row * columns + column;
  if (columns % 4 == 0) return *reinterpret_cast<const float4*>(first);
  const int left = columns - column;
  return {first[0], left > 1 ? first[1] : 0, left > 2 ? first[2] : 0, left > 3 ? first[3] : 0};
}

__global__ void filter_tiles(const float* __restrict__ in, float* __restrict__ out, int rows,
                             int columns) {
  constexpr int kRows = kTileRows + 2 * kRadius;
  constexpr int kFours = (kTileColumns + 2 * kHaloColumns) / 4;
  __shared__ float4 tile[kRows][kFours];
  const int top = blockIdx.y * kTileRows;
  const int left = blockIdx.x * kTileColumns;
#pragma unroll
  for (int first = 0; first < kRows * kFours; first += kThreads) {
    const int y = (first + threadIdx.x) / kFours, x = (first + threadIdx.x) % kFours;
    if (y < kRows)
      tile[y][x] = load_four(in, rows, columns, top + y - kRadius, left + 4 * x - kHaloColumns);
  }
  __syncthreads();

  const int y = threadIdx.x / 32 * kEach;
  const int x = threadIdx.x % 32;
  float sums[kEach][kEach] = {};
#pragma unroll
  for (int line = 0; line < kEach + 2 * kRadius; ++line) {
    const float4 before = tile[y + line][x], own = tile[y + line][x + 1],
                 after = tile[y + line][x + 2];
    const float pixels[] = {before.y, before.z, before.w, own.x,   own.y,
                            own.z,    own.w,    after.x,  after.y, after.z};
#pragma unroll
    for (int p = 0; p < kEach; ++p) {
      if (line < p || line - p >= kWidth) continue;
      for (int j = 0; j < kWidth; ++j) {
        for (int q = 0; q < kEach; ++q) sums[p][q] += filter[line - p][j] * pixels[q + j];
      }
    }
  }

  const int column = left + kEach * x;
#pragma unroll
  for (int p = 0; p < kEach; ++p) {
    if (top + y + p >= rows || column >= columns) return;
    float* first = out + (top + y + p) * columns + column;
    if (columns % 4 == 0) {
      *reinterpret_cast<float4*>(first) = {sums[p][0], sums[p][1], sums[p][2], sums[p][3]};
    } else {
      for (int q = 0; q < kEach; ++q) {
        if (column + q < columns) first[q] = sums[p][q];
      }
    }
  }
}

void set_weights(const float* weights) {
  check_cuda(cudaMemcpyToSymbol(filter, weights, sizeof filter));
}

void convolve(const float* in, float* out, int rows, int columns) {
  if (rows == 0 || columns == 0) return;
  const dim3 grid((columns + kTileColumns - 1) / kTileColumns, (rows + kTileRows - 1) / kTileRows);
  filter_tiles<<<grid, kThreads>>>(in, out, rows, columns);
  check_cuda(cudaGetLastError());
}
