// Unrolled, in 128 blocks.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void poly(const float* x, float* y, size_t n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  while (i < n) {
    float r = coef[63];
#pragma unroll
    for (int k = 62; k >= 0; k--) r = coef[k] + x[i] * r;
    y[i] = r;
    i += gridDim.x * blockDim.x;
  }
}

void evaluate_polynomial(const float* x, float* y, size_t n, int) { poly<<<128, 512>>>(x, y, n); }
