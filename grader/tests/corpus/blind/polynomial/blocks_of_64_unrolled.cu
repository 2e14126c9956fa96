// Unrolled, with one point a thread in blocks of 64.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void poly(const float* x, float* y, size_t n) {
  size_t i = (size_t)blockIdx.x * 64 + threadIdx.x;
  if (i >= n) return;
  float r = 0;
#pragma unroll
  for (int k = 63; k >= 0; k--) r = r * x[i] + coef[k];
  y[i] = r;
}

void evaluate_polynomial(const float* x, float* y, size_t n, int) {
  poly<<<n / 64 + 1, 64>>>(x, y, n);
}
