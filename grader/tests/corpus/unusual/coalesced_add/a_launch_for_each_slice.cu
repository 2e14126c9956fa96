// The host cuts the vectors into slices that an int can index, and launches a grid for each.
#include "coalescing.cuh"

__global__ void add_slice(const float* a, const float* b, float* sum, int count, int chunk) {
  const int first = blockIdx.x * blockDim.x * chunk + threadIdx.x;
  for (int k = 0; k < chunk; ++k) {
    const int i = first + k * blockDim.x;
    if (i < count) sum[i] = a[i] + b[i];
  }
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  constexpr size_t kSlice = 1 << 28;
  for (size_t at = 0; at < n; at += kSlice) {
    const int count = min(kSlice, n - at);
    add_slice<<<(count - 1) / (256 * chunk) + 1, 256>>>(a + at, b + at, sum + at, count, chunk);
  }
}
