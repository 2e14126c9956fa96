// Unrolled, with the sum in a double.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void precise(const float* x, float* y, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  double r = 0;
  const double t = x[i];
#pragma unroll
  for (int k = kMaxCoefficients - 1; k >= 0; k--) r = r * t + coef[k];
  y[i] = r;
}

void evaluate_polynomial(const float* x, float* y, size_t n, int) {
  precise<<<n / 256 + 1, 256>>>(x, y, n);
}
