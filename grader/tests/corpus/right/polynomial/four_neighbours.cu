// Each thread takes four neighbouring points, one float at a time.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void quad(const float* x, float* y, size_t n) {
  size_t first = 4 * ((size_t)blockIdx.x * blockDim.x + threadIdx.x);
  for (size_t i = first; i < first + 4 && i < n; i++) {
    float r = 0, t = x[i];
#pragma unroll
    for (int k = 63; k >= 0; k--) r = r * t + coef[k];
    y[i] = r;
  }
}

void evaluate_polynomial(const float* x, float* y, size_t n, int) {
  quad<<<n / 1024 + 1, 256>>>(x, y, n);
}
