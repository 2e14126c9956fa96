// A polynomial at many points, by Horner's rule: one multiply-add for each coefficient. Each step
// takes away instructions that are not that multiply-add:
//   1. a loop of fixed length unrolls, which leaves no counter and no branch;
//   2. at a fixed place in constant memory, a coefficient then needs no load either;
//   3. several points a thread share each coefficient, and keep enough loads in flight.
#include "device_symbols.cuh"

namespace {

constexpr int kThreads = 128;

// Padded with zeros, which leave Horner's rule unchanged.
__constant__ float padded[kMaxCoefficients];

template <int kPointsPerThread>
__global__ void polynomial_kernel(const float* x, float* y, std::size_t n) {
  constexpr int kPointsPerBlock = kThreads * kPointsPerThread;
  const std::size_t first = std::size_t{blockIdx.x} * kPointsPerBlock + threadIdx.x;
  if (first >= n) return;
  const int remaining = min(n - first, std::size_t{kPointsPerBlock});

  float points[kPointsPerThread];
  float values[kPointsPerThread];
  for (int p = 0; p < kPointsPerThread; ++p) {
    points[p] = p * kThreads < remaining ? x[first + p * kThreads] : 0;
    values[p] = padded[kMaxCoefficients - 1];
  }
#pragma unroll
  for (int k = kMaxCoefficients - 2; k >= 0; --k) {
    for (int p = 0; p < kPointsPerThread; ++p) values[p] = values[p] * points[p] + padded[k];
  }
  for (int p = 0; p < kPointsPerThread; ++p) {
    if (p * kThreads < remaining) y[first + p * kThreads] = values[p];
  }
}

template <int kPointsPerThread>
void launch(const float* x, float* y, std::size_t n) {
  constexpr int kPointsPerBlock = kThreads * kPointsPerThread;
  polynomial_kernel<kPointsPerThread>
      <<<(n + kPointsPerBlock - 1) / kPointsPerBlock, kThreads>>>(x, y, n);
  check_cuda(cudaGetLastError());
}

}  // namespace

void set_coefficients(const float* coefficients, int count) {
  float all[kMaxCoefficients] = {};
  for (int k = 0; k < count; ++k) all[k] = coefficients[k];
  check_cuda(cudaMemcpyToSymbol(padded, all, sizeof all));
}

void evaluate_polynomial(const float* x, float* y, std::size_t n, int /*count*/) {
  if (n == 0) return;
  // With many points a thread, a small input would leave most of the card idle.
  if (n < 250'000) return launch<2>(x, y, n);
  launch<8>(x, y, n);
}
