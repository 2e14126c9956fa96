// The upper and the lower half of the terms are worked out side by side.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void poly(const float* x, float* y, size_t n) {
  size_t i = threadIdx.x + (size_t)blockDim.x * blockIdx.x;
  if (i >= n) return;
  float t = x[i], low = 0, high = 0, power = t;
#pragma unroll
  for (int k = 31; k >= 0; k--) low = low * t + coef[k], high = high * t + coef[k + 32];
  for (int k = 0; k < 5; k++) power *= power;
  y[i] = low + high * power;
}

void evaluate_polynomial(const float* x, float* y, size_t n, int) {
  poly<<<n / 256 + 1, 256>>>(x, y, n);
}
