// The coefficients travel as a kernel argument; a fixed grid strides.
#include "device_symbols.cuh"

struct Poly {
  float c[kMaxCoefficients];
};
static Poly current;

__global__ void apply(Poly p, const float* __restrict__ x, float* __restrict__ y, size_t n) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    float s = 0, u = x[i];
#pragma unroll
    for (int k = kMaxCoefficients - 1; k >= 0; k--) s = s * u + p.c[k];
    y[i] = s;
  }
}

void set_coefficients(const float* coefficients, int count) {
  for (int k = 0; k < kMaxCoefficients; k++) current.c[k] = k < count ? coefficients[k] : 0;
}

void evaluate_polynomial(const float* x, float* y, size_t n, int) {
  apply<<<4096, 256>>>(current, x, y, n);
}
