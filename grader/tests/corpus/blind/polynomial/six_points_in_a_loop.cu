// Six points a thread, in a loop over the count.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void poly(const float* x, float* y, size_t n, int count) {
  size_t first = threadIdx.x + 768 * (size_t)blockIdx.x;
  float t[6], value[6];
  for (int p = 0; p < 6; p++) t[p] = first + 128 * p < n ? x[first + 128 * p] : 0, value[p] = 0;
  for (int k = count - 1; k >= 0; k--)
    for (int p = 0; p < 6; p++) value[p] = value[p] * t[p] + coef[k];
  for (int p = 0; p < 6; p++)
    if (first + 128 * p < n) y[first + 128 * p] = value[p];
}

void evaluate_polynomial(const float* x, float* y, size_t n, int count) {
  poly<<<n / 768 + 1, 128>>>(x, y, n, count);
}
