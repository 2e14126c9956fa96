// Two points a thread, in a loop over the count.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void poly(const float* x, float* y, size_t n, int count) {
  size_t i = 2 * ((size_t)blockIdx.x * blockDim.x + threadIdx.x);
  if (i >= n) return;
  float s = x[i], t = i + 1 < n ? x[i + 1] : 0, p = 0, q = 0;
  for (int k = count - 1; k >= 0; --k) {
    p = p * s + coef[k];
    q = q * t + coef[k];
  }
  y[i] = p;
  if (i + 1 < n) y[i + 1] = q;
}

void evaluate_polynomial(const float* x, float* y, size_t n, int count) {
  poly<<<n / 512 + 1, 256>>>(x, y, n, count);
}
