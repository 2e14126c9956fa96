// Unrolled, with a float2 for each thread where the pointers allow it.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__device__ float value_at(float t) {
  float r = 0;
#pragma unroll
  for (int k = 63; k >= 0; k--) r = r * t + coef[k];
  return r;
}

__global__ void poly(const float* x, float* y, size_t n) {
  size_t i = 2 * ((size_t)blockIdx.x * blockDim.x + threadIdx.x);
  if (i + 1 < n && ((size_t)x | (size_t)y) % 8 == 0) {
    float2 t = *(const float2*)(x + i);
    *(float2*)(y + i) = make_float2(value_at(t.x), value_at(t.y));
  } else {
    for (size_t j = i; j < n && j < i + 2; j++) y[j] = value_at(x[j]);
  }
}

void evaluate_polynomial(const float* x, float* y, size_t n, int) {
  poly<<<n / 1024 + 1, 512>>>(x, y, n);
}
