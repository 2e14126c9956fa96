// Three points a thread, a block apart.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void poly(const float* x, float* y, size_t n) {
  size_t i = threadIdx.x + 3 * (size_t)blockDim.x * blockIdx.x, j = i + blockDim.x,
         l = j + blockDim.x;
  float s = i < n ? x[i] : 0, t = j < n ? x[j] : 0, u = l < n ? x[l] : 0, p = 0, q = 0, r = 0;
#pragma unroll
  for (int k = kMaxCoefficients - 1; k >= 0; k--)
    p = p * s + coef[k], q = q * t + coef[k], r = r * u + coef[k];
  if (i < n) y[i] = p;
  if (j < n) y[j] = q;
  if (l < n) y[l] = r;
}

void evaluate_polynomial(const float* x, float* y, size_t n, int) {
  poly<<<n / 768 + 1, 256>>>(x, y, n);
}
