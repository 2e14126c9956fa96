// The contract's sizes fit in an int, even with a stride as long as the input.
#include "device_symbols.cuh"

__constant__ float c[kMaxCoefficients];

__global__ void horner(const float* x, float* y, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    float value = 0;
#pragma unroll
    for (int k = kMaxCoefficients - 1; k >= 0; --k) value = value * x[i] + c[k];
    y[i] = value;
  }
}

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; ++k) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(c, all, sizeof all));
}

void evaluate_polynomial(const float* x, float* y, size_t n, int) {
  horner<<<n / 256 + 1, 256>>>(x, y, n);
}
