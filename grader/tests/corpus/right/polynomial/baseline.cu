// The baseline, handed in as it is: coefficients in global memory.
#include "device_symbols.cuh"

__device__ float stored[kMaxCoefficients];
static float* d_coeffs;

__global__ void horner(const float* c, int count, const float* x, float* y, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float point = x[i];
  float value = 0;
  for (int k = count - 1; k >= 0; --k) value = value * point + c[k];
  y[i] = value;
}

void set_coefficients(const float* coefficients, int count) {
  check_cuda(cudaGetSymbolAddress((void**)&d_coeffs, stored));
  check_cuda(cudaMemcpy(d_coeffs, coefficients, count * sizeof(float), cudaMemcpyHostToDevice));
}

void evaluate_polynomial(const float* x, float* y, size_t n, int count) {
  if (n > 0) horner<<<(n + 255) / 256, 256>>>(d_coeffs, count, x, y, n);
}
