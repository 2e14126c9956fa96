// Four points a thread, a quarter of the array apart.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void poly(const float* x, float* y, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x, apart = (size_t)gridDim.x * blockDim.x;
  float t[4], r[4] = {0, 0, 0, 0};
  for (int j = 0; j < 4; j++) t[j] = i + j * apart < n ? x[i + j * apart] : 0;
#pragma unroll
  for (int k = 63; k >= 0; k--)
    for (int j = 0; j < 4; j++) r[j] = r[j] * t[j] + coef[k];
  for (int j = 0; j < 4; j++)
    if (i + j * apart < n) y[i + j * apart] = r[j];
}

void evaluate_polynomial(const float* x, float* y, size_t n, int) {
  poly<<<n / 1024 + 1, 256>>>(x, y, n);
}
