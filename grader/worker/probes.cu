// The grader's own kernels: they make inputs, sample outputs and find the card's limits.
#include "pattern.hpp"

namespace {

__device__ std::uint64_t thread_number() {
  return std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

}  // namespace

extern "C" {

__global__ void probe_fill(void* out, std::uint64_t bytes, warplab::Filling filling) {
  const std::uint64_t i = thread_number();
  warplab::fill_numbers(out, min(bytes, (i + 1) * filling.number_bytes), filling, i);
}

__global__ void probe_gather(const char* in, const std::uint64_t* positions, char* out,
                             std::uint64_t count, std::uint64_t element_bytes) {
  const std::uint64_t i = thread_number();
  for (std::uint64_t byte = 0; i < count && byte < element_bytes; ++byte)
    out[i * element_bytes + byte] = in[positions[i] * element_bytes + byte];
}

// The buffer holds zeros. The store that never happens keeps the loads from being optimized away.
__global__ void probe_read(uint4* zeros, std::uint64_t n) {
  const std::uint64_t i = thread_number();
  if (i >= n) return;
  const uint4 bits = zeros[i];
  if ((bits.x | bits.y | bits.z | bits.w) != 0) zeros[i] = {};
}

// 1,024 multiply-adds a thread, in 8 independent chains. `never` is null and `x` is 0.
__global__ void probe_multiply_add(float x, float* never) {
  float chains[8];
  for (int c = 0; c < 8; ++c) chains[c] = static_cast<float>(threadIdx.x + c);
#pragma unroll
  for (int step = 0; step < 128; ++step) {
    for (float& chain : chains) chain = chain * x + 1;
  }
  float total = 0;
  for (const float chain : chains) total += chain;
  if (total < 0) *never = total;
}

__global__ void probe_nothing() {}

}  // extern "C"
