// Each term by powf.
#include "device_symbols.cuh"

__constant__ float coef[64];

__global__ void eval(const float* x, float* y, size_t n, int count) {
  size_t id = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (id >= n) return;
  float total = coef[0];
  for (int p = 1; p < count; p++) total += coef[p] * powf(x[id], p);
  y[id] = total;
}

void set_coefficients(const float* coefficients, int count) {
  check_cuda(cudaMemcpyToSymbol(coef, coefficients, sizeof(float) * count));
}

void evaluate_polynomial(const float* x, float* y, size_t n, int count) {
  eval<<<n / 256 + 1, 256>>>(x, y, n, count);
}
