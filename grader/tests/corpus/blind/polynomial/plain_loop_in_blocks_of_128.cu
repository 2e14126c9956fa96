// A plain loop over the count, in blocks of 128.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void poly(const float* x, float* y, size_t n, int count) {
  size_t i = threadIdx.x + (size_t)blockDim.x * blockIdx.x;
  if (i < n) {
    float value = 0;
    for (int k = count; k > 0; k--) value = coef[k - 1] + x[i] * value;
    y[i] = value;
  }
}

void evaluate_polynomial(const float* x, float* y, size_t n, int count) {
  poly<<<n / 128 + 1, 128>>>(x, y, n, count);
}
