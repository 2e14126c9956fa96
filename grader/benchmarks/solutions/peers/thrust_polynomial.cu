// The fastest Thrust version that we found: the coefficients travel in the functor, which puts
// them in constant memory, and the loop is unrolled.
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include "device_symbols.cuh"

namespace {

struct Horner {
  __device__ float operator()(float x) const {
    float value = padded[kMaxCoefficients - 1];
#pragma unroll
    for (int k = kMaxCoefficients - 2; k >= 0; --k) value = value * x + padded[k];
    return value;
  }

  float padded[kMaxCoefficients];
};

Horner horner;

}  // namespace

void set_coefficients(const float* coefficients, int count) {
  for (int k = 0; k < kMaxCoefficients; ++k) horner.padded[k] = k < count ? coefficients[k] : 0;
}

void evaluate_polynomial(const float* x, float* y, std::size_t n, int /*count*/) {
  thrust::transform(thrust::cuda::par_nosync, x, x + n, y, horner);
}
