// Horner's rule from constant memory, one point a thread.
#include "device_symbols.cuh"

__constant__ float c_coeffs[kMaxCoefficients];

__global__ void polyKernel(const float* x, float* y, size_t n, int count) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    float xi = x[i];
    float result = 0.0f;
    for (int k = count - 1; k >= 0; k--) {
      result = result * xi + c_coeffs[k];
    }
    y[i] = result;
  }
}

void set_coefficients(const float* coefficients, int count) {
  cudaMemcpyToSymbol(c_coeffs, coefficients, count * sizeof(float));
}

void evaluate_polynomial(const float* x, float* y, size_t n, int count) {
  if (n == 0) return;
  polyKernel<<<(n + 255) / 256, 256>>>(x, y, n, count);
}
