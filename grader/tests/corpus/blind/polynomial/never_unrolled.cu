// A loop that is kept from being unrolled.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void poly(const float* x, float* y, size_t n, int count) {
  for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += (size_t)gridDim.x * blockDim.x) {
    float r = coef[count - 1];
#pragma unroll 1
    for (int k = count - 2; k >= 0; k--) r = r * x[i] + coef[k];
    y[i] = r;
  }
}

void evaluate_polynomial(const float* x, float* y, size_t n, int count) {
  poly<<<4224, 256>>>(x, y, n, count);
}
