// An unpadded tile, with eight elements a thread.
#include "coalescing.cuh"

#define TILE 32
#define BLOCK_ROWS 4

__global__ void tiled(const float* in, float* out, size_t rows, size_t cols, unsigned across) {
  __shared__ float tile[TILE][32];
  size_t row0 = (size_t)(blockIdx.x / across) * TILE, col0 = (size_t)(blockIdx.x % across) * TILE;
  for (int j = 0; j < TILE; j += BLOCK_ROWS) {
    size_t row = row0 + threadIdx.y + j, col = col0 + threadIdx.x;
    if (row < rows && col < cols) tile[threadIdx.y + j][threadIdx.x] = in[row * cols + col];
  }
  __syncthreads();
  for (int j = 0; j < TILE; j += BLOCK_ROWS) {
    size_t col = col0 + threadIdx.y + j, row = row0 + threadIdx.x;
    if (row < rows && col < cols) out[col * rows + row] = tile[threadIdx.x][threadIdx.y + j];
  }
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  size_t across = (cols + TILE - 1) / TILE, down = (rows + TILE - 1) / TILE;
  if (across * down > 0)
    tiled<<<across * down, dim3(TILE, BLOCK_ROWS)>>>(in, out, rows, cols, across);
}
