// Unrolled 64 times, with a test of the count in each step.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void eval(const float* x, float* y, size_t n, int count) {
  for (size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x; i < n;
       i += (size_t)gridDim.x * blockDim.x) {
    float p = 0, t = x[i];
#pragma unroll
    for (int k = kMaxCoefficients - 1; k >= 0; k--)
      if (k < count) p = p * t + coef[k];
    y[i] = p;
  }
}

void evaluate_polynomial(const float* x, float* y, size_t n, int count) {
  eval<<<2048, 256>>>(x, y, n, count);
}
