// Two threads share a point: one takes the even terms, and one the odd.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void poly(const float* x, float* y, size_t n) {
  size_t i = (threadIdx.x + (size_t)blockDim.x * blockIdx.x) / 2;
  float t = i < n ? x[i] : 0, value = 0;
#pragma unroll
  for (int k = 62; k >= 0; k -= 2)
    value = value * (t * t) + (threadIdx.x % 2 ? coef[k + 1] : coef[k]);
  float odd = __shfl_down_sync(0xffffffff, value, 1);
  if (i < n && threadIdx.x % 2 == 0) y[i] = value + t * odd;
}

void evaluate_polynomial(const float* x, float* y, size_t n, int) {
  poly<<<n / 128 + 1, 256>>>(x, y, n);
}
