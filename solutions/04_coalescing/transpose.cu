// A transpose reads rows and writes columns, so done directly one of the two wastes 7/8 of every
// sector. Each version beats the last:
//   1. turning a tile in shared memory lets a warp both read and write along rows;
//   2. one float of padding a row spreads a tile's column over all 32 banks;
//   3. a 64-wide tile, with every load issued before the first is needed, keeps memory busy.
#include "coalescing.cuh"

namespace {

constexpr int kTile = 64;
constexpr int kRowsAtOnce = 8;
constexpr int kSteps = kTile / kRowsAtOnce;

__global__ void transpose_kernel(const float* in, float* out, std::size_t rows, std::size_t cols,
                                 unsigned tiles_down) {
  __shared__ float tile[kTile][kTile + 1];
  // The grid is one-dimensional, because only x can count past 65,535.
  const std::size_t top = std::size_t{blockIdx.x % tiles_down} * kTile;
  const std::size_t left = std::size_t{blockIdx.x / tiles_down} * kTile;
  const int height = min(rows - top, std::size_t{kTile});
  const int width = min(cols - left, std::size_t{kTile});
  const int x = threadIdx.x;

  float loaded[kSteps];
  for (int step = 0; step < kSteps; ++step) {
    const int y = threadIdx.y + step * kRowsAtOnce;
    loaded[step] = y < height && x < width ? in[(top + y) * cols + left + x] : 0;
  }
  for (int step = 0; step < kSteps; ++step)
    tile[threadIdx.y + step * kRowsAtOnce][x] = loaded[step];
  __syncthreads();
  for (int step = 0; step < kSteps; ++step) {
    const int y = threadIdx.y + step * kRowsAtOnce;
    if (y < width && x < height) out[(left + y) * rows + top + x] = tile[x][y];
  }
}

}  // namespace

void transpose(const float* in, float* out, std::size_t rows, std::size_t cols) {
  if (rows == 0 || cols == 0) return;
  const std::size_t tiles_down = (rows + kTile - 1) / kTile;
  const std::size_t tiles_across = (cols + kTile - 1) / kTile;
  transpose_kernel<<<tiles_down * tiles_across, dim3(kTile, kRowsAtOnce)>>>(in, out, rows, cols,
                                                                            tiles_down);
  check_cuda(cudaGetLastError());
}
