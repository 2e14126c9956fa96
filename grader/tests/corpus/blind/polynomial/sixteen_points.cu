// Sixteen points a thread, one after another.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void poly(const float* __restrict__ x, float* __restrict__ y, size_t n) {
  for (int j = 0; j < 16; j++) {
    size_t i = ((size_t)blockIdx.x * 16 + j) * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float t = x[i], r = 0;
#pragma unroll
    for (int k = 63; k >= 0; k--) r = r * t + coef[k];
    y[i] = r;
  }
}

void evaluate_polynomial(const float* x, float* y, size_t n, int) {
  poly<<<n / 4096 + 1, 256>>>(x, y, n);
}
