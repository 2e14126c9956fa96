// A loop over constant memory that is unrolled sixteen times.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void poly(const float* x, float* y, size_t n) {
  size_t i = (size_t)blockIdx.x * 512 + threadIdx.x;
  if (i < n) {
    float t = x[i], r = 0;
#pragma unroll 16
    for (int k = 63; k >= 0; k--) r = r * t + coef[k];
    y[i] = r;
  }
}

void evaluate_polynomial(const float* x, float* y, size_t n, int) {
  poly<<<n / 512 + 1, 512>>>(x, y, n);
}
