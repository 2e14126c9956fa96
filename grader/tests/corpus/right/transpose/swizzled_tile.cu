// A 32 x 32 tile whose columns are permuted by XOR, eight elements a thread.
#include "coalescing.cuh"

__global__ void swizzled(const float* __restrict__ in, float* __restrict__ out, size_t rows,
                         size_t cols, unsigned across) {
  __shared__ float t[32][32];
  const size_t y0 = blockIdx.x / across * size_t(32), x0 = blockIdx.x % across * size_t(32);
  const unsigned lane = threadIdx.x;
#pragma unroll
  for (unsigned k = 0; k < 8; ++k) {
    const unsigned y = 4 * k + threadIdx.y;
    if (y0 + y < rows && x0 + lane < cols) t[y][lane ^ y] = in[(y0 + y) * cols + x0 + lane];
  }
  __syncthreads();
#pragma unroll
  for (unsigned k = 0; k < 8; ++k) {
    const unsigned x = 4 * k + threadIdx.y;
    if (x0 + x < cols && y0 + lane < rows) out[(x0 + x) * rows + y0 + lane] = t[lane][x ^ lane];
  }
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  const size_t across = (cols + 31) / 32, tiles = across * ((rows + 31) / 32);
  if (tiles != 0) swizzled<<<tiles, dim3(32, 4)>>>(in, out, rows, cols, across);
}
