// A padded 64 x 64 tile in dynamic shared memory, sixteen elements a thread.
#include "coalescing.cuh"

static const int W = 64;

__global__ void big_tiles(const float* in, float* out, size_t rows, size_t cols, unsigned nx) {
  extern __shared__ float smem[];
  size_t row0 = (size_t)(blockIdx.x / nx) * W, col0 = (size_t)(blockIdx.x % nx) * W;
  int u = threadIdx.x % W;
#pragma unroll
  for (int i = 0; i < 16; i++) {
    int v = i * 4 + threadIdx.x / W;
    if (row0 + v < rows && col0 + u < cols)
      smem[v * (W + 1) + u] = in[(row0 + v) * cols + col0 + u];
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < 16; i++) {
    int v = i * 4 + threadIdx.x / W;
    if (col0 + v < cols && row0 + u < rows)
      out[(col0 + v) * rows + row0 + u] = smem[u * (W + 1) + v];
  }
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  if (rows == 0 || cols == 0) return;
  size_t nx = (cols + W - 1) / W, ny = (rows + W - 1) / W;
  big_tiles<<<nx * ny, 256, W*(W + 1) * sizeof(float)>>>(in, out, rows, cols, nx);
}
