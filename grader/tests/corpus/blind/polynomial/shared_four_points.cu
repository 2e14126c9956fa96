// Coefficients in shared memory, and four points a thread.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void poly(const float* x, float* y, size_t n, int count) {
  __shared__ float c[kMaxCoefficients];
  for (int k = threadIdx.x; k < count; k += blockDim.x) c[k] = coef[k];
  __syncthreads();
  size_t i = (size_t)blockIdx.x * 1024 + threadIdx.x;
  float t[4], r[4] = {};
  for (int j = 0; j < 4; j++) t[j] = i + 256 * j < n ? x[i + 256 * j] : 0;
  for (int k = count - 1; k >= 0; k--)
    for (int j = 0; j < 4; j++) r[j] = r[j] * t[j] + c[k];
  for (int j = 0; j < 4; j++)
    if (i + 256 * j < n) y[i + 256 * j] = r[j];
}

void evaluate_polynomial(const float* x, float* y, size_t n, int count) {
  poly<<<n / 1024 + 1, 256>>>(x, y, n, count);
}
