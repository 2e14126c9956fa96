// sum = a + b, `chunk` elements a thread. Memory moves in 32-byte sectors, for a warp at a time.
// When each thread owns consecutive elements, a warp's 32 accesses fall into up to 32 sectors.
// Here the block owns consecutive elements and its threads take turns, so they fall into 4.
#include "coalescing.cuh"

namespace {

constexpr int kThreads = 256;

// __restrict__ promises that a store to `sum` changes neither input, so the unrolled loop can
// start its next loads without waiting for it.
__global__ void coalesced_add_kernel(const float* __restrict__ a, const float* __restrict__ b,
                                     float* __restrict__ sum, std::size_t n, int chunk) {
  const std::size_t span = std::size_t{kThreads} * chunk;
  const std::size_t start = blockIdx.x * span;
  const int count = min(span, n - start);
#pragma unroll 4
  for (int i = threadIdx.x; i < count; i += kThreads) sum[start + i] = a[start + i] + b[start + i];
}

}  // namespace

void coalesced_add(const float* a, const float* b, float* sum, std::size_t n, int chunk) {
  if (n == 0) return;
  const std::size_t span = std::size_t{kThreads} * chunk;
  coalesced_add_kernel<<<(n + span - 1) / span, kThreads>>>(a, b, sum, n, chunk);
  check_cuda(cudaGetLastError());
}
