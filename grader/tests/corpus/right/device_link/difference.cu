// The blend as a step from a.
#include "vector_add.cuh"

__device__ float blend(float a, float b, float weight) { return a + weight * (b - a); }

void blend_vectors(const float* a, const float* b, float weight, float* out, size_t n) {
  if (n == 0) return;
  const int threads = 128;
  const int blocks = (n + threads - 1) / threads;
  blend_kernel<<<blocks, threads>>>(a, b, weight, out, n);
}
