// Unrolled, with a float4 for each thread.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__device__ float horner(float t) {
  float value = 0;
#pragma unroll
  for (int k = kMaxCoefficients - 1; k >= 0; k--) value = value * t + coef[k];
  return value;
}

__global__ void poly(const float* x, float* y, size_t n) {
  size_t i = 4 * (threadIdx.x + (size_t)blockDim.x * blockIdx.x);
  if (i + 4 <= n && (size_t)x % 16 == 0 && (size_t)y % 16 == 0) {
    float4 t = *reinterpret_cast<const float4*>(x + i);
    *reinterpret_cast<float4*>(y + i) = {horner(t.x), horner(t.y), horner(t.z), horner(t.w)};
    return;
  }
  for (size_t end = min(n, i + 4); i < end; i++) y[i] = horner(x[i]);
}

void evaluate_polynomial(const float* x, float* y, size_t n, int) {
  poly<<<n / 512 + 1, 128>>>(x, y, n);
}
