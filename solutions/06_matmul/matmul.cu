// c = a * b. A card does many more multiply-adds a second than loads, so each load must serve many:
//  - A block works out a tile of c, from strips of a and b that it keeps in shared memory.
//  - A thread works out 8 x 8 elements in registers, so 16 shared floats serve 64 multiply-adds.
//  - The next strips travel from global memory while the present ones are multiplied.
#include "matmul.cuh"

constexpr int kTile = 128;
constexpr int kDepth = 16;  // of a strip, along k
constexpr int kThreads = 256;
constexpr int kLoads = kTile * kDepth / 4 / kThreads;  // of four floats, for each thread and strip

// Four floats of a row, with 0 for those outside the matrix. `column` is a multiple of 4.
template <bool WholeTiles>
__device__ float4 load_four(const float* matrix, int rows, int columns, int row, int column) {
  const float* first = matrix + row * columns + column;
  if (WholeTiles) return *reinterpret_cast<const float4*>(first);
  const int left = row < rows ? columns - column : 0;
  return {left > 0 ? first[0] : 0, left > 1 ? first[1] : 0, left > 2 ? first[2] : 0,
          left > 3 ? first[3] : 0};
}

__device__ float4& four_at(float& first) { return reinterpret_cast<float4&>(first); }

template <bool WholeTiles>
__global__ __launch_bounds__(kThreads, 2) void multiply_tiles(const float* __restrict__ a,
                                                              const float* __restrict__ b,
                                                              float* __restrict__ c, int m, int n,
                                                              int k) {
  // Two of each, so one barrier a step is enough. The strip of a is stored turned, so that a
  // thread's rows are neighbours.
  __shared__ __align__(16) float strip_a[2][kDepth][kTile + 4];
  __shared__ __align__(16) float strip_b[2][kDepth][kTile];
  const int top = blockIdx.y * kTile;
  const int left = blockIdx.x * kTile;

  float4 next_a[kLoads], next_b[kLoads];
  const auto fetch = [&](int start) {
    for (int load = 0; load < kLoads; ++load) {
      const int i = 4 * (threadIdx.x + load * kThreads);
      next_a[load] = load_four<WholeTiles>(a, m, k, top + i / kDepth, start + i % kDepth);
      next_b[load] = load_four<WholeTiles>(b, k, n, start + i / kTile, left + i % kTile);
    }
  };

  // A warp has 32 x 64 results. A thread has four squares of 4 x 4 in them, 16 rows and 32 columns
  // apart, so the warp reads shared memory with no bank conflict.
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  const int y = warp / 2 * 32 + lane / 8 * 4;
  const int x = warp % 2 * 64 + lane % 8 * 4;
  float sums[8][8] = {};
  if (k > 0) fetch(0);
  for (int start = 0, side = 0; start < k; start += kDepth, side ^= 1) {
    for (int load = 0; load < kLoads; ++load) {
      const int i = 4 * (threadIdx.x + load * kThreads);
      const float four[] = {next_a[load].x, next_a[load].y, next_a[load].z, next_a[load].w};
      for (int j = 0; j < 4; ++j) strip_a[side][i % kDepth + j][i / kDepth] = four[j];
      four_at(strip_b[side][i / kTile][i % kTile]) = next_b[load];
    }
    __syncthreads();
    if (start + kDepth < k) fetch(start + kDepth);
#pragma unroll
    for (int i = 0; i < kDepth; ++i) {
      __align__(16) float from_a[8], from_b[8];
      for (int half = 0; half < 2; ++half) {
        four_at(from_a[4 * half]) = four_at(strip_a[side][i][y + 16 * half]);
        four_at(from_b[4 * half]) = four_at(strip_b[side][i][x + 32 * half]);
      }
      for (int p = 0; p < 8; ++p) {
        for (int q = 0; q < 8; ++q) sums[p][q] += from_a[p] * from_b[q];
      }
    }
  }

#pragma unroll
  for (int p = 0; p < 8; ++p) {
    const int row = top + y + p / 4 * 16 + p % 4;
#pragma unroll
    for (int q = 0; q < 8; ++q) {
      const int column = left + x + q / 4 * 32 + q % 4;
      if (WholeTiles && q % 4 == 0)
        four_at(c[row * n + column]) = {sums[p][q], sums[p][q + 1], sums[p][q + 2], sums[p][q + 3]};
      if (!WholeTiles && row < m && column < n) c[row * n + column] = sums[p][q];
    }
  }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  if (m == 0 || n == 0) return;
  const dim3 grid((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  const bool whole_tiles = m % kTile == 0 && n % kTile == 0 && k % kDepth == 0;
  const auto kernel = whole_tiles ? multiply_tiles<true> : multiply_tiles<false>;
  kernel<<<grid, kThreads>>>(a, b, c, m, n, k);
  check_cuda(cudaGetLastError());
}
