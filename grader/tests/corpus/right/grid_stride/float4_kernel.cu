// A second kernel for aligned pointers, one float4 a thread.
#include <cstdint>

#include "vector_add.cuh"

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += (size_t)gridDim.x * blockDim.x)
    sum[i] = a[i] + b[i];
}

__global__ void add4(const float* a, const float* b, float* sum, size_t n) {
  size_t q = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (4 * q + 3 < n) {
    float4 u = ((const float4*)a)[q];
    float4 v = ((const float4*)b)[q];
    ((float4*)sum)[q] = make_float4(u.x + v.x, u.y + v.y, u.z + v.z, u.w + v.w);
  } else {
    for (size_t i = 4 * q; i < n; i++) sum[i] = a[i] + b[i];
  }
}

void vector_add(const float* a, const float* b, float* sum, size_t n) {
  bool aligned = ((uintptr_t)a | (uintptr_t)b | (uintptr_t)sum) % 16 == 0;
  if (aligned) {
    add4<<<n / 512 + 1, 128>>>(a, b, sum, n);
  } else {
    add_kernel<<<n / 128 + 1, 128>>>(a, b, sum, n);
  }
}
