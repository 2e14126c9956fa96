// One launch for each million elements.
#include "vector_add.cuh"

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  const size_t threads = (size_t)gridDim.x * blockDim.x;
  for (size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x; i < n; i += threads)
    sum[i] = a[i] + b[i];
}

void vector_add(const float* a, const float* b, float* sum, size_t n) {
  const size_t piece = n > (1ull << 28) ? 1ull << 30 : 1 << 20;
  for (size_t at = 0; at < n; at += piece) {
    size_t m = n - at < piece ? n - at : piece;
    add_kernel<<<(m + 255) / 256, 256>>>(a + at, b + at, sum + at, m);
  }
}
