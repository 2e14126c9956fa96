// Groups of four terms, joined by the fourth power.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void poly(const float* x, float* y, size_t n) {
  for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += (size_t)gridDim.x * blockDim.x) {
    float t = x[i], t2 = t * t, t4 = t2 * t2, r = 0;
#pragma unroll
    for (int k = 60; k >= 0; k -= 4)
      r = r * t4 + (coef[k] + coef[k + 1] * t) + (coef[k + 2] + coef[k + 3] * t) * t2;
    y[i] = r;
  }
}

void evaluate_polynomial(const float* x, float* y, size_t n, int) { poly<<<16384, 256>>>(x, y, n); }
