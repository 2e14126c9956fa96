// Counts bytes. Atomics on one address take turns, and so do those on one bank of shared memory:
//  - Each block counts in shared memory, and adds to the global bins once, at its end.
//  - Each lane has its own copy of the bins, in its own bank, so no input makes a warp wait.
//  - A load brings 16 bytes.
#include <algorithm>
#include <cstdint>

#include "histogram.cuh"

constexpr int kThreads = 1024;
constexpr int kLanes = 32;

__global__ __launch_bounds__(kThreads, 2) void count_bytes(const unsigned char* __restrict__ in,
                                                           unsigned n, unsigned* bins) {
  __shared__ unsigned counts[kBins * kLanes];
  for (int i = threadIdx.x; i < kBins * kLanes; i += kThreads) counts[i] = 0;
  __syncthreads();

  const unsigned lane = threadIdx.x % kLanes;
  const auto count = [&](unsigned value) { atomicAdd(&counts[value * kLanes + lane], 1); };
  // The bytes before the first multiple of 16, and those after the last, go one by one.
  const unsigned head = min(n, static_cast<unsigned>(-reinterpret_cast<std::uintptr_t>(in) % 16));
  const unsigned loads = (n - head) / 16;
  const unsigned thread = blockIdx.x * kThreads + threadIdx.x;
  if (thread < head) count(in[thread]);
  if (head + 16 * loads + thread < n) count(in[head + 16 * loads + thread]);
#pragma unroll 2
  for (unsigned i = thread; i < loads; i += gridDim.x * kThreads) {
    const uint4 sixteen = reinterpret_cast<const uint4*>(in + head)[i];
    for (const unsigned word : {sixteen.x, sixteen.y, sixteen.z, sixteen.w}) {
      for (const int shift : {0, 8, 16, 24}) count(word >> shift & 0xff);
    }
  }
  __syncthreads();

  if (threadIdx.x >= kBins) return;
  // Each lane starts at another copy, so these reads have no bank conflict either.
  unsigned total = 0;
  for (int step = 0; step < kLanes; ++step)
    total += counts[threadIdx.x * kLanes + (lane + step) % kLanes];
  atomicAdd(&bins[threadIdx.x], total);
}

void histogram(const unsigned char* in, std::size_t n, unsigned* bins) {
  int multiprocessors = 0;
  check_cuda(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  check_cuda(cudaMemsetAsync(bins, 0, kBins * sizeof(unsigned)));
  const int blocks = std::min<std::size_t>(n / (16 * kThreads) + 1, 2 * multiprocessors);
  count_bytes<<<blocks, kThreads>>>(in, n, bins);
  check_cuda(cudaGetLastError());
}
