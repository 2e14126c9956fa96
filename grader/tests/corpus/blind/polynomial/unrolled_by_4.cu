// A loop over the count that is unrolled four times.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void poly(const float* x, float* y, size_t n, int count) {
  for (size_t i = threadIdx.x + (size_t)blockDim.x * blockIdx.x; i < n;
       i += (size_t)blockDim.x * gridDim.x) {
    float t = x[i], value = 0;
#pragma unroll 4
    for (int k = count - 1; k >= 0; k--) value = fmaf(value, t, coef[k]);
    y[i] = value;
  }
}

void evaluate_polynomial(const float* x, float* y, size_t n, int count) {
  poly<<<2048, 512>>>(x, y, n, count);
}
