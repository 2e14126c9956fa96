// Unrolled, with two points a thread.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void two(const float* x, float* y, size_t n) {
  size_t i = blockIdx.x * 512ull + threadIdx.x, j = i + 256;
  float u = i < n ? x[i] : 0, v = j < n ? x[j] : 0, p = 0, q = 0;
#pragma unroll
  for (int k = 63; k >= 0; k--) {
    p = p * u + coef[k];
    q = q * v + coef[k];
  }
  if (i < n) y[i] = p;
  if (j < n) y[j] = q;
}

void evaluate_polynomial(const float* x, float* y, size_t n, int) {
  two<<<n / 512 + 1, 256>>>(x, y, n);
}
