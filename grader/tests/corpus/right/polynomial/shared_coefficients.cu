// Each block copies the coefficients into shared memory.
#include "device_symbols.cuh"

__device__ float g_c[kMaxCoefficients];

__global__ void from_shared(const float* x, float* y, size_t n, int count) {
  __shared__ float s_c[kMaxCoefficients];
  if (threadIdx.x < count) s_c[threadIdx.x] = g_c[threadIdx.x];
  __syncthreads();
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float p = x[i], v = 0;
  for (int k = count - 1; k >= 0; k--) v = fmaf(v, p, s_c[k]);
  y[i] = v;
}

void set_coefficients(const float* coefficients, int count) {
  check_cuda(cudaMemcpyToSymbol(g_c, coefficients, count * sizeof(float)));
}

void evaluate_polynomial(const float* x, float* y, size_t n, int count) {
  if (n > 0) from_shared<<<(n + 255) / 256, 256>>>(x, y, n, count);
}
