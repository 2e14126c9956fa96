// A padded tile that is 64 wide and 32 high.
#include "coalescing.cuh"

__global__ void flip(const float* in, float* out, size_t rows, size_t cols, unsigned across) {
  __shared__ float tile[32][65];
  size_t top = (size_t)(blockIdx.x / across) * 32, left = (size_t)(blockIdx.x % across) * 64;
  for (int k = threadIdx.x; k < 2048; k += 256)
    if (top + k / 64 < rows && left + k % 64 < cols)
      tile[k / 64][k % 64] = in[(top + k / 64) * cols + left + k % 64];
  __syncthreads();
  for (int k = threadIdx.x; k < 2048; k += 256)
    if (top + k % 32 < rows && left + k / 32 < cols)
      out[(left + k / 32) * rows + top + k % 32] = tile[k % 32][k / 32];
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  size_t across = cols / 64 + 1;
  flip<<<across*(rows / 32 + 1), 256>>>(in, out, rows, cols, across);
}
