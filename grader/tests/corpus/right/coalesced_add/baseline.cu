// The baseline, handed in as it is: consecutive elements for each thread.
#include "coalescing.cuh"

__global__ void chunked(const float* a, const float* b, float* sum, size_t n, int chunk) {
  size_t first = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * chunk;
  for (size_t i = first; i < first + chunk && i < n; ++i) sum[i] = a[i] + b[i];
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  if (n == 0) return;
  size_t threads = (n + chunk - 1) / chunk;
  chunked<<<(threads + 255) / 256, 256>>>(a, b, sum, n, chunk);
}
