// 512 blocks walk over all the tiles.
#include "coalescing.cuh"

__global__ void walk(const float* in, float* out, size_t rows, size_t cols) {
  __shared__ float t[32][33];
  size_t across = (cols + 31) / 32, tiles = across * ((rows + 31) / 32);
  int x = threadIdx.x % 32, y = threadIdx.x / 32;
  for (size_t id = blockIdx.x; id < tiles; id += gridDim.x) {
    size_t r0 = id / across * 32, c0 = id % across * 32;
    for (int j = y; j < 32; j += 8)
      if (r0 + j < rows && c0 + x < cols) t[j][x] = in[(r0 + j) * cols + c0 + x];
    __syncthreads();
    for (int j = y; j < 32; j += 8)
      if (c0 + j < cols && r0 + x < rows) out[(c0 + j) * rows + r0 + x] = t[x][j];
    __syncthreads();
  }
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  walk<<<512, 256>>>(in, out, rows, cols);
}
