// The coefficients are copied to shared memory, and read in a loop.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void poly(const float* x, float* y, size_t n, int count) {
  __shared__ float c[kMaxCoefficients];
  if (threadIdx.x < kMaxCoefficients) c[threadIdx.x] = coef[threadIdx.x];
  __syncthreads();
  for (size_t i = threadIdx.x + (size_t)blockDim.x * blockIdx.x; i < n;
       i += (size_t)blockDim.x * gridDim.x) {
    float t = x[i], value = 0;
    for (int k = count - 1; k >= 0; k--) value = value * t + c[k];
    y[i] = value;
  }
}

void evaluate_polynomial(const float* x, float* y, size_t n, int count) {
  poly<<<4096, 256>>>(x, y, n, count);
}
