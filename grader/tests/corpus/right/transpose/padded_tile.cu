// A padded 32 x 32 tile, four elements a thread, in a two-dimensional grid.
#include "coalescing.cuh"

const int DIM = 32;
const int PASS = 8;

__global__ void transposeTiles(const float* in, float* out, size_t rows, size_t cols) {
  __shared__ float tile[DIM][DIM + 1];
  size_t left = (size_t)blockIdx.x * DIM;
  for (size_t top = (size_t)blockIdx.y * DIM; top < rows; top += (size_t)gridDim.y * DIM) {
    for (int j = 0; j < DIM; j += PASS) {
      size_t r = top + threadIdx.y + j, c = left + threadIdx.x;
      if (r < rows && c < cols) tile[threadIdx.y + j][threadIdx.x] = in[r * cols + c];
    }
    __syncthreads();  // filled
    for (int j = 0; j < DIM; j += PASS) {
      size_t c = left + threadIdx.y + j, r = top + threadIdx.x;
      if (c < cols && r < rows) out[c * rows + r] = tile[threadIdx.x][threadIdx.y + j];
    }
    __syncthreads();  // emptied
  }
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  if (rows == 0 || cols == 0) return;
  size_t high = (rows + DIM - 1) / DIM;
  dim3 grid((cols + DIM - 1) / DIM, high < 65535 ? high : 65535);
  transposeTiles<<<grid, dim3(DIM, PASS)>>>(in, out, rows, cols);
}
