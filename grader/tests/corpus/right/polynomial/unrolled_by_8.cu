// A loop over constant memory that is unrolled eight times.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void horner(const float* x, float* y, size_t n, int count) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float v = x[i], acc = 0;
#pragma unroll 8
  for (int k = count - 1; k >= 0; --k) acc = fmaf(acc, v, coef[k]);
  y[i] = acc;
}

void evaluate_polynomial(const float* x, float* y, size_t n, int count) {
  horner<<<n / 256 + 1, 256>>>(x, y, n, count);
}
