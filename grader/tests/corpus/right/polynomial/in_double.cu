// Horner's rule in double, converting each coefficient as it goes.
#include "device_symbols.cuh"

__constant__ float poly[kMaxCoefficients];

__global__ void precise(const float* x, float* y, size_t n, int count) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  double r = 0.0, t = x[i];
  for (int k = count; k-- > 0;) r = r * t + poly[k];
  y[i] = (float)r;
}

void set_coefficients(const float* coefficients, int count) {
  check_cuda(cudaMemcpyToSymbol(poly, coefficients, count * sizeof *coefficients));
}

void evaluate_polynomial(const float* x, float* y, size_t n, int count) {
  if (n == 0) return;
  precise<<<(n + 127) / 128, 128>>>(x, y, n, count);
}
