// A 32 x 32 tile with bank conflicts, one element a thread.
#include "coalescing.cuh"

__global__ void turn(const float* in, float* out, size_t rows, size_t cols, unsigned wide) {
  __shared__ float cache[32 * 32];
  const size_t i0 = size_t(blockIdx.x / wide) << 5, j0 = size_t(blockIdx.x % wide) << 5;
  const unsigned lo = threadIdx.x & 31, hi = threadIdx.x >> 5;
  if (i0 + hi < rows && j0 + lo < cols) cache[lo * 32 + hi] = in[(i0 + hi) * cols + j0 + lo];
  __syncthreads();
  if (j0 + hi < cols && i0 + lo < rows) out[(j0 + hi) * rows + i0 + lo] = cache[hi * 32 + lo];
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  const size_t wide = (cols + 31) >> 5, tiles = wide * ((rows + 31) >> 5);
  if (tiles > 0) turn<<<tiles, 1024>>>(in, out, rows, cols, wide);
}
