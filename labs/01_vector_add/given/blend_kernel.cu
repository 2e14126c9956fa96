// Given: the grader compiles its own copy of this file and links it with your device_link.cu.
#include "../vector_add.cuh"

__global__ void blend_kernel(const float* a, const float* b, float weight, float* out,
                             std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) out[i] = blend(a[i], b[i], weight);
}
