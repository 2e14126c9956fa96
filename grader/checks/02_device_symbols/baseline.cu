#include <cstddef>

// Every coefficient is a load from global memory.
extern "C" __global__ void baseline_polynomial(const float* coefficients, int count, const float* x,
                                               float* y, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float point = x[i];
  float value = 0;
  for (int k = count - 1; k >= 0; --k) value = value * point + coefficients[k];
  y[i] = value;
}
