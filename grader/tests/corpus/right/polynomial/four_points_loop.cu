// Four points a thread, in a loop of run-time length.
#include "device_symbols.cuh"

__constant__ float weights[kMaxCoefficients];

__global__ void four(const float* x, float* y, size_t n, int count) {
  size_t base = (size_t)blockIdx.x * 1024 + threadIdx.x;
  float p[4], r[4] = {};
  for (int j = 0; j < 4; j++) p[j] = base + 256 * j < n ? x[base + 256 * j] : 0.f;
  for (int k = count - 1; k >= 0; k--) {
    for (int j = 0; j < 4; j++) r[j] = r[j] * p[j] + weights[k];
  }
  for (int j = 0; j < 4; j++) {
    if (base + 256 * j < n) y[base + 256 * j] = r[j];
  }
}

void set_coefficients(const float* coefficients, int count) {
  check_cuda(cudaMemcpyToSymbol(weights, coefficients, count * sizeof(float)));
}

void evaluate_polynomial(const float* x, float* y, size_t n, int count) {
  if (n > 0) four<<<(n + 1023) / 1024, 256>>>(x, y, n, count);
}
