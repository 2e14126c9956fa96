// All 64 steps unrolled, on a float4 of points.
#include <cstdint>
#include <cstring>

#include "device_symbols.cuh"

__constant__ float cs[64];

__device__ __forceinline__ float at(float t) {
  float r = cs[63];
#pragma unroll
  for (int k = 62; k >= 0; k--) r = r * t + cs[k];
  return r;
}

__global__ void quads(const float* x, float* y, size_t n, bool aligned) {
  size_t i = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * 4;
  if (aligned && i + 4 <= n) {
    float4 v = *(const float4*)(x + i);
    *(float4*)(y + i) = make_float4(at(v.x), at(v.y), at(v.z), at(v.w));
  } else {
    for (size_t j = i; j < n && j < i + 4; j++) y[j] = at(x[j]);
  }
}

void set_coefficients(const float* coefficients, int count) {
  float h[64] = {0};
  memcpy(h, coefficients, count * sizeof(float));
  check_cuda(cudaMemcpyToSymbol(cs, h, sizeof(h)));
}

void evaluate_polynomial(const float* x, float* y, size_t n, int count) {
  quads<<<n / 1024 + 1, 256>>>(x, y, n, ((uintptr_t)x | (uintptr_t)y) % 16 == 0);
}
