// The coefficients go to shared memory, and the loop is unrolled.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void staged(const float* x, float* y, size_t n) {
  __shared__ float c[kMaxCoefficients];
  if (threadIdx.x < kMaxCoefficients) c[threadIdx.x] = coef[threadIdx.x];
  __syncthreads();
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float t = x[i], r = 0;
#pragma unroll
  for (int k = kMaxCoefficients - 1; k >= 0; k--) r = r * t + c[k];
  y[i] = r;
}

void evaluate_polynomial(const float* x, float* y, size_t n, int) {
  staged<<<n / 512 + 1, 512>>>(x, y, n);
}
