// A padded 32 x 32 tile, one element for each of 1,024 threads.
#include "coalescing.cuh"

__global__ void flip(const float* A, float* B, size_t M, size_t N, unsigned nx) {
  __shared__ float s[32][33];
  size_t bx = blockIdx.x % nx * 32ul, by = blockIdx.x / nx * 32ul;
  int x = threadIdx.x, y = threadIdx.y;
  if (by + y < M && bx + x < N) s[y][x] = A[(by + y) * N + bx + x];
  __syncthreads();
  if (bx + y < N && by + x < M) B[(bx + y) * M + by + x] = s[x][y];
}

void transpose(const float* A, float* B, size_t M, size_t N) {
  size_t nx = (N + 31) / 32, ny = (M + 31) / 32;
  if (nx * ny) flip<<<nx * ny, dim3(32, 32)>>>(A, B, M, N, nx);
}
