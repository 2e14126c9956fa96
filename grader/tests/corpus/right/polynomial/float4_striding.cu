// Unrolled with float4, in a grid that strides.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__device__ float at(float t) {
  float r = 0;
#pragma unroll
  for (int k = kMaxCoefficients - 1; k >= 0; k--) r = fmaf(r, t, coef[k]);
  return r;
}

__global__ void wide(const float* x, float* y, size_t n) {
  size_t id = blockIdx.x * blockDim.x + threadIdx.x, all = gridDim.x * blockDim.x;
  size_t quads = ((size_t)x | (size_t)y) & 15 ? 0 : n / 4;
  for (size_t q = id; q < quads; q += all) {
    float4 t = ((const float4*)x)[q];
    ((float4*)y)[q] = make_float4(at(t.x), at(t.y), at(t.z), at(t.w));
  }
  for (size_t i = 4 * quads + id; i < n; i += all) y[i] = at(x[i]);
}

void evaluate_polynomial(const float* x, float* y, size_t n, int) { wide<<<8192, 256>>>(x, y, n); }
