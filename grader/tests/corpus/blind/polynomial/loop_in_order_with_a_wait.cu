// A loop from the highest power by a rising index, and a wait.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void poly(const float* x, float* y, size_t n, int count) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float r = 0, t = x[i];
  for (int j = 1; j <= count; j++) r = r * t + coef[count - j];
  y[i] = r;
}

void evaluate_polynomial(const float* x, float* y, size_t n, int count) {
  poly<<<n / 1024 + 1, 1024>>>(x, y, n, count);
  check_cuda(cudaDeviceSynchronize());
}
