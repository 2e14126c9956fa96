// Unrolled, in as many blocks as the card holds.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void poly(const float* __restrict__ x, float* __restrict__ y, size_t n) {
#pragma unroll 2
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    float t = x[i], r = 0;
#pragma unroll
    for (int k = 63; k >= 0; k--) r = r * t + coef[k];
    y[i] = r;
  }
}

void evaluate_polynomial(const float* x, float* y, size_t n, int) { poly<<<528, 512>>>(x, y, n); }
