// The count picks one of three unrolled kernels.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

template <int Terms>
__global__ void poly(const float* x, float* y, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float t = __ldg(x + i), r = coef[Terms - 1];
#pragma unroll
  for (int k = Terms - 2; k >= 0; k--) r = fmaf(r, t, coef[k]);
  y[i] = r;
}

void evaluate_polynomial(const float* x, float* y, size_t n, int count) {
  (count <= 8 ? poly<8> : count <= 32 ? poly<32> : poly<64>)<<<n / 512 + 1, 512>>>(x, y, n);
}
