// Two chains, for the even and the odd powers.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void split(const float* x, float* y, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    float t = x[i], square = t * t, even = 0, odd = 0;
#pragma unroll
    for (int k = 62; k >= 0; k -= 2) {
      even = even * square + coef[k];
      odd = odd * square + coef[k + 1];
    }
    y[i] = even + odd * t;
  }
}

void evaluate_polynomial(const float* x, float* y, size_t n, int) {
  split<<<n / 1024 + 1, 1024>>>(x, y, n);
}
