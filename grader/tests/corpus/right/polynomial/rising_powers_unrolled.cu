// The powers rise, and the loop is unrolled.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void rising(const float* x, float* y, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float t = x[i], power = 1, total = 0;
#pragma unroll
  for (int k = 0; k < kMaxCoefficients; k++) {
    total += coef[k] * power;
    power *= t;
  }
  y[i] = total;
}

void evaluate_polynomial(const float* x, float* y, size_t n, int) {
  rising<<<n / 128 + 1, 128>>>(x, y, n);
}
