#include <cstddef>

// Launched as 32 blocks of 32 threads, which leaves nearly all of a card idle.
extern "C" __global__ void baseline_add_kernel(const float* a, const float* b, float* sum,
                                               std::size_t n) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    sum[i] = a[i] + b[i];
  }
}
