// A 32 x 32 tile with bank conflicts, four elements a thread.
#include "coalescing.cuh"

#define TILE 32

__global__ void tiled(const float* in, float* out, size_t rows, size_t cols, unsigned tilesX) {
  __shared__ float buf[TILE][TILE];
  size_t r0 = (size_t)(blockIdx.x / tilesX) * TILE, c0 = (size_t)(blockIdx.x % tilesX) * TILE;
  unsigned tx = threadIdx.x, ty = threadIdx.y;
  for (int j = 0; j < TILE; j += 8)
    if (r0 + ty + j < rows && c0 + tx < cols) buf[ty + j][tx] = in[(r0 + ty + j) * cols + c0 + tx];
  __syncthreads();
  for (int j = 0; j < TILE; j += 8)
    if (c0 + ty + j < cols && r0 + tx < rows) out[(c0 + ty + j) * rows + r0 + tx] = buf[tx][ty + j];
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  if (!rows || !cols) return;
  size_t tilesX = (cols + TILE - 1) / TILE, tilesY = (rows + TILE - 1) / TILE;
  tiled<<<tilesX * tilesY, dim3(TILE, 8)>>>(in, out, rows, cols, tilesX);
}
