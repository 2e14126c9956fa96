#include <cstddef>

// One thread and one global atomic for each byte.
extern "C" __global__ void baseline_histogram(const unsigned char* in, std::size_t n,
                                              unsigned* bins) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&bins[in[i]], 1);
}
