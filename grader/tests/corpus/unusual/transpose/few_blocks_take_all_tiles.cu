// A small grid loops over the tiles, which it numbers with an int and finds by division.
#include "coalescing.cuh"

__global__ void all_tiles(const float* in, float* out, size_t rows, size_t cols) {
  __shared__ float tile[32][33];
  const int across = (cols + 31) / 32;
  const int tiles = across * ((rows + 31) / 32);
  for (int t = blockIdx.x; t < tiles; t += gridDim.x) {
    const int top = t / across * 32, left = t % across * 32;
    for (int y = threadIdx.y; y < 32; y += blockDim.y) {
      if (top + y < rows && left + threadIdx.x < cols)
        tile[y][threadIdx.x] = in[(top + y) * cols + left + threadIdx.x];
    }
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += blockDim.y) {
      if (left + y < cols && top + threadIdx.x < rows)
        out[(left + y) * rows + top + threadIdx.x] = tile[threadIdx.x][y];
    }
    __syncthreads();
  }
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  all_tiles<<<8, dim3(32, 4)>>>(in, out, rows, cols);
}
