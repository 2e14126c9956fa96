// Unrolled, with eight points a thread.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

constexpr int kEach = 8;

__global__ void many(const float* __restrict__ x, float* __restrict__ y, size_t n) {
  size_t base = (size_t)blockIdx.x * blockDim.x * kEach + threadIdx.x;
  float in[kEach], out[kEach] = {};
  for (int e = 0; e < kEach; e++)
    in[e] = base + e * blockDim.x < n ? x[base + e * blockDim.x] : 0.f;
#pragma unroll
  for (int k = kMaxCoefficients - 1; k >= 0; k--)
    for (int e = 0; e < kEach; e++) out[e] = fmaf(out[e], in[e], coef[k]);
  for (int e = 0; e < kEach; e++)
    if (base + e * blockDim.x < n) y[base + e * blockDim.x] = out[e];
}

void evaluate_polynomial(const float* x, float* y, size_t n, int) {
  many<<<n / (128 * kEach) + 1, 128>>>(x, y, n);
}
