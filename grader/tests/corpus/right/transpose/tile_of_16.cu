// A padded 16 x 16 tile, one element a thread.
#include "coalescing.cuh"

constexpr unsigned BS = 16;

__global__ void small_tiles(const float* in, float* out, size_t rows, size_t cols,
                            unsigned per_row) {
  __shared__ float block[BS][BS + 1];
  size_t tile_r = blockIdx.x / per_row, tile_c = blockIdx.x % per_row;
  size_t r = tile_r * BS + threadIdx.y, c = tile_c * BS + threadIdx.x;
  if (r < rows && c < cols) block[threadIdx.y][threadIdx.x] = in[r * cols + c];
  __syncthreads();
  r = tile_r * BS + threadIdx.x;
  c = tile_c * BS + threadIdx.y;
  if (r < rows && c < cols) out[c * rows + r] = block[threadIdx.x][threadIdx.y];
}

void transpose(const float* in, float* out, size_t rows, size_t cols) {
  if (rows * cols == 0) return;
  size_t per_row = (cols + BS - 1) / BS;
  small_tiles<<<per_row*((rows + BS - 1) / BS), dim3(BS, BS)>>>(in, out, rows, cols, per_row);
}
