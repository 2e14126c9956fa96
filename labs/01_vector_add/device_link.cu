// A __device__ function that a kernel in another file calls: see given/blend_kernel.cu. The
// contract is in vector_add.cuh.
#include "vector_add.cuh"

__device__ float blend(float a, float b, float weight) {
  // TODO 1: Return the point `weight` of the way from a to b.
  return {};
}

void blend_vectors(const float* a, const float* b, float weight, float* out, std::size_t n) {
  // TODO 2: Launch blend_kernel, and check the launch. It has no loop: how many blocks does it
  // need?
}
