// Eight points a thread, in a loop over the count.
#include "device_symbols.cuh"

__constant__ float coef[kMaxCoefficients];

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; k++) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(coef, all, sizeof all));
}

__global__ void many(const float* x, float* y, size_t n, int count) {
  size_t base = (size_t)blockIdx.x * 2048 + threadIdx.x;
  float in[8], out[8];
  for (int e = 0; e < 8; e++) {
    in[e] = base + 256 * e < n ? x[base + 256 * e] : 0;
    out[e] = 0;
  }
  for (int k = count; k-- > 0;)
    for (int e = 0; e < 8; e++) out[e] = out[e] * in[e] + coef[k];
  for (int e = 0; e < 8; e++)
    if (base + 256 * e < n) y[base + 256 * e] = out[e];
}

void evaluate_polynomial(const float* x, float* y, size_t n, int count) {
  many<<<n / 2048 + 1, 256>>>(x, y, n, count);
}
