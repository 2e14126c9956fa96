// The sum of an array, in a fixed order and one launch. Against a tree that is relaunched:
//   1. each thread adds many elements in a register, so a block needs its tree only once;
//   2. shuffles do that tree with one barrier in place of one a level;
//   3. float4 loads, several in flight, keep memory busy;
//   4. the last block to finish adds the partial sums, which saves a launch. It adds them by
//      position, not by arrival, so the bits never change.
#include <cstdint>

#include "reduction.cuh"

namespace {

constexpr int kThreads = 512;
constexpr int kLoadsInFlight = 2;
constexpr std::size_t kQuadsPerPass = kThreads * kLoadsInFlight;
constexpr std::size_t kMostBlocks = 512;  // about what the largest cards run at once
constexpr unsigned kWholeWarp = 0xffffffff;

// Not in `scratch`, which starts as garbage. atomicInc wraps it to 0 for the next call.
__device__ unsigned finished_blocks = 0;

__device__ float warp_sum(float value) {
  for (int offset = 16; offset > 0; offset /= 2) {
    value += __shfl_down_sync(kWholeWarp, value, offset);
  }
  return value;
}

// The result is thread 0's.
__device__ float block_sum(float value) {
  __shared__ float warp_sums[kThreads / 32];
  value = warp_sum(value);
  if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = value;
  __syncthreads();
  float sum = 0;
  if (threadIdx.x == 0) {
    for (const float part : warp_sums) sum += part;
  }
  return sum;
}

// This thread's share of the input: whole float4s, and up to three floats on either side of them.
__device__ float thread_sum(const float* in, std::size_t n) {
  const std::size_t head = min(n, -reinterpret_cast<std::uintptr_t>(in) % 16 / sizeof(float));
  const float4* quads = reinterpret_cast<const float4*>(in + head);
  const std::size_t quad_count = (n - head) / 4;
  const std::size_t tail = head + quad_count * 4;

  const std::size_t first = blockIdx.x * kQuadsPerPass + threadIdx.x;
  const float before = first < head ? in[first] : 0;
  const float after = tail + first < n ? in[tail + first] : 0;
  float sum = 0;
#pragma unroll 1  // short code starts sooner, which a small input notices
  for (std::size_t start = first; start < quad_count; start += gridDim.x * kQuadsPerPass) {
    float4 loaded[kLoadsInFlight];
    for (int k = 0; k < kLoadsInFlight; ++k) {
      const std::size_t i = start + k * kThreads;
      loaded[k] = i < quad_count ? quads[i] : float4{};
    }
    for (const float4& quad : loaded) sum += (quad.x + quad.y) + (quad.z + quad.w);
  }
  return sum + before + after;
}

// For a whole warp. True in the last block to leave its sum.
__device__ bool hand_in(float sum, float* partial_sums) {
  bool last = false;
  if (threadIdx.x == 0) {
    partial_sums[blockIdx.x] = sum;
    __threadfence();  // whoever sees the count must also see the sum
    last = atomicInc(&finished_blocks, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncwarp();
  return __any_sync(kWholeWarp, last);
}

__global__ void sum_kernel(const float* in, std::size_t n, float* out, float* partial_sums) {
  float sum = block_sum(thread_sum(in, n));
  if (threadIdx.x >= 32) return;  // one warp can do the rest, with no more barriers
  if (gridDim.x > 1) {
    if (!hand_in(sum, partial_sums)) return;
    // __ldcg reads from L2, where the other blocks' stores are.
    float loaded[kMostBlocks / 32];
    for (int k = 0; k < kMostBlocks / 32; ++k) {
      const unsigned block = threadIdx.x + 32 * k;
      loaded[k] = block < gridDim.x ? __ldcg(&partial_sums[block]) : 0;
    }
    sum = 0;
    for (const float part : loaded) sum += part;
    sum = warp_sum(sum);
  }
  if (threadIdx.x == 0) *out = sum;
}

}  // namespace

void fast_sum(const float* in, std::size_t n, float* out, void* scratch) {
  const std::size_t passes = (n / 4 + kQuadsPerPass - 1) / kQuadsPerPass;
  const std::size_t blocks = max(std::size_t{1}, min(passes, kMostBlocks));
  sum_kernel<<<blocks, kThreads>>>(in, n, out, static_cast<float*>(scratch));
  check_cuda(cudaGetLastError());
}
