// Four scalar loads of each input before the first store.
#include "vector_add.cuh"

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  const size_t T = blockDim.x;
  for (size_t i = blockIdx.x * T * 4 + threadIdx.x; i < n; i += gridDim.x * T * 4) {
    if (i + 3 * T < n) {
      float a0 = a[i], a1 = a[i + T], a2 = a[i + 2 * T], a3 = a[i + 3 * T];
      float b0 = b[i], b1 = b[i + T], b2 = b[i + 2 * T], b3 = b[i + 3 * T];
      sum[i] = a0 + b0;
      sum[i + T] = a1 + b1;
      sum[i + 2 * T] = a2 + b2;
      sum[i + 3 * T] = a3 + b3;
    } else {
      for (size_t j = i; j < n; j += T) sum[j] = a[j] + b[j];
    }
  }
}

void vector_add(const float* a, const float* b, float* sum, size_t n) {
  if (n) add_kernel<<<(n + 2047) / 2048, 512>>>(a, b, sum, n);
}
