// Terms from the lowest up, with a running power: two operations a term.
#include "device_symbols.cuh"

__constant__ float C[kMaxCoefficients];

__global__ void terms(const float* x, float* y, size_t n, int count) {
  size_t t = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= n) return;
  float v = x[t], power = 1.f, acc = 0.f;
  for (int j = 0; j < count; ++j) {
    acc += C[j] * power;
    power *= v;
  }
  y[t] = acc;
}

void set_coefficients(const float* coefficients, int count) {
  check_cuda(cudaMemcpyToSymbol(C, coefficients, 4 * count));
}

void evaluate_polynomial(const float* x, float* y, size_t n, int count) {
  if (n != 0) terms<<<(n + 511) / 512, 512>>>(x, y, n, count);
}
