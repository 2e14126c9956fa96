// All 64 steps unrolled, one point a thread.
#include <algorithm>
#include <array>

#include "device_symbols.cuh"

__constant__ float table[kMaxCoefficients];

__global__ void unrolled(const float* x, float* y, size_t n) {
  const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float t = x[i];
  float h = 0;
#pragma unroll
  for (int k = kMaxCoefficients - 1; k >= 0; --k) h = fmaf(h, t, table[k]);
  y[i] = h;
}

void set_coefficients(const float* coefficients, int count) {
  std::array<float, kMaxCoefficients> full{};
  std::copy_n(coefficients, count, full.begin());
  check_cuda(cudaMemcpyToSymbol(table, full.data(), sizeof(full)));
}

void evaluate_polynomial(const float* x, float* y, size_t n, int) {
  if (n > 0) unrolled<<<(n + 255) / 256, 256>>>(x, y, n);
}
