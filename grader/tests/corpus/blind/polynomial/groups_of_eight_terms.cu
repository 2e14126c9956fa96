// The count is rounded up to eight terms, which are unrolled.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void poly(const float* x, float* y, size_t n, int count) {
  size_t i = threadIdx.x + (size_t)blockDim.x * blockIdx.x;
  if (i >= n) return;
  float t = x[i], value = 0;
  for (int top = (count + 7) / 8 * 8; top > 0; top -= 8) {
#pragma unroll
    for (int k = 1; k <= 8; k++) value = value * t + coef[top - k];
  }
  y[i] = value;
}

void evaluate_polynomial(const float* x, float* y, size_t n, int count) {
  poly<<<n / 256 + 1, 256>>>(x, y, n, count);
}
