// Unrolled, with one point a thread in blocks of 1,024.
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
  float t = x[i], value = 0;
#pragma unroll
  for (int k = kMaxCoefficients - 1; k >= 0; k--) value = value * t + coef[k];
  y[i] = value;
}

void evaluate_polynomial(const float* x, float* y, size_t n, int) {
  poly<<<n / 1024 + 1, 1024>>>(x, y, n);
}
