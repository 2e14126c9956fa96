// sum = a + b. Adding costs nothing next to moving 12 bytes an element, so the whole art is to
// keep the memory system busy:
//   1. a grid that grows with n fills every multiprocessor, where a small one leaves most idle;
//   2. three elements in flight for each thread hide the latency that one cannot. A float4 would
//      too, and is no faster, but needs aligned pointers.
#include "vector_add.cuh"

constexpr int kThreads = 256;
constexpr int kInFlight = 3;

__global__ void add_kernel(const float* a, const float* b, float* sum, std::size_t n) {
  // A block takes one span at a time, and the grid strides over the spans.
  const std::size_t span = std::size_t{blockDim.x} * kInFlight;
  for (std::size_t first = blockIdx.x * span + threadIdx.x; first < n; first += gridDim.x * span) {
    // All loads come before any store, so that the thread waits for memory once.
    float sums[kInFlight];
    for (int k = 0; k < kInFlight; ++k) {
      const std::size_t i = first + k * blockDim.x;
      if (i < n) sums[k] = a[i] + b[i];
    }
    for (int k = 0; k < kInFlight; ++k) {
      const std::size_t i = first + k * blockDim.x;
      if (i < n) sum[i] = sums[k];
    }
  }
}

void vector_add(const float* a, const float* b, float* sum, std::size_t n) {
  if (n == 0) return;  // a grid of no blocks is an error
  constexpr std::size_t kSpan = kThreads * kInFlight;
  add_kernel<<<(n + kSpan - 1) / kSpan, kThreads>>>(a, b, sum, n);
  check_cuda(cudaGetLastError());
}
