// sum = a + b. Adding costs nothing next to moving 12 bytes an element, so the whole art is to
// keep the memory system busy:
//   1. a grid that grows with n fills every multiprocessor, where a fixed small one leaves most
//   idle;
//   2. four floats in flight for each thread hide the latency that one float cannot.
#include <cstdint>

#include "vector_add.cuh"

namespace {

constexpr int kThreads = 256;
constexpr int kFloatsPerThread = 4;

__device__ bool fits_float4(const float* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer) % sizeof(float4) == 0;
}

// Adds elements first, first + step, ... of which those from n on do not exist.
__device__ void add_four(const float* a, const float* b, float* sum, std::size_t first,
                         std::size_t step, std::size_t n) {
  // All loads come before any store, so that the thread waits for memory once.
  float sums[kFloatsPerThread];
  for (int k = 0; k < kFloatsPerThread; ++k) {
    const std::size_t i = first + k * step;
    if (i < n) sums[k] = a[i] + b[i];
  }
  for (int k = 0; k < kFloatsPerThread; ++k) {
    const std::size_t i = first + k * step;
    if (i < n) sum[i] = sums[k];
  }
}

}  // namespace

__global__ void add_kernel(const float* a, const float* b, float* sum, std::size_t n) {
  // A block takes one span at a time, and the grid strides over the spans.
  const std::size_t span = std::size_t{blockDim.x} * kFloatsPerThread;
  const bool aligned = fits_float4(a) && fits_float4(b) && fits_float4(sum);
  for (std::size_t start = blockIdx.x * span; start < n; start += gridDim.x * span) {
    if (aligned && start + span <= n) {
      const float4 x = reinterpret_cast<const float4*>(a + start)[threadIdx.x];
      const float4 y = reinterpret_cast<const float4*>(b + start)[threadIdx.x];
      reinterpret_cast<float4*>(sum + start)[threadIdx.x] = {x.x + y.x, x.y + y.y, x.z + y.z,
                                                             x.w + y.w};
    } else {
      add_four(a, b, sum, start + threadIdx.x, blockDim.x, n);
    }
  }
}

void vector_add(const float* a, const float* b, float* sum, std::size_t n) {
  if (n == 0) return;  // a grid of no blocks is an error
  constexpr std::size_t kSpan = kThreads * kFloatsPerThread;
  add_kernel<<<(n + kSpan - 1) / kSpan, kThreads>>>(a, b, sum, n);
  check_cuda(cudaGetLastError());
}
