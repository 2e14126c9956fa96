// How often a multiprocessor can start each kind of instruction, and how long a result takes.
#pragma once

#include <mma.h>

#include "stopwatch.cuh"

constexpr int kUnrolled = 64;

__constant__ int constant_zeros[64];

// Each chain applies `step` to its own value, again and again. `sink` is never written.
template <int Chains, class T, class Step>
__global__ void chains(int trips, T* sink, Step step) {
  __shared__ int shared_zeros[1024];
  shared_zeros[threadIdx.x] = static_cast<int>(sink[0]);
  __syncthreads();
  T values[Chains];
  for (int i = 0; i < Chains; ++i) values[i] = sink[i + threadIdx.x];
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip) {
#pragma unroll
    for (int i = 0; i < kUnrolled; ++i) values[i % Chains] = step(values[i % Chains], shared_zeros);
  }
  T total = 0;
  for (const T value : values) total += value;
  if (total == T(-77)) *sink = total;
}

// For a warp's instruction, in cycles of the whole multiprocessor.
template <class T, class Step>
double cycles_between(const Machine& machine, Step step) {
  const Zeros<T> sink(2048);
  return machine.hertz / (32 * kUnrolled) * seconds_of_a_trip(100, [&](int trips) {
           chains<8, T><<<machine.multiprocessors, 1024>>>(trips, sink, step);
         });
}

template <class T, class Step>
double latency_of(const Machine& machine, Step step, int threads = 32) {
  const Zeros<T> sink(2048);
  return machine.hertz / kUnrolled *
         seconds_of_a_trip(50, [&](int trips) { chains<1, T><<<1, threads>>>(trips, sink, step); });
}

__global__ void tensor_products(int trips, float* sink) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> sums[2];
  fill_fragment(a, sink[0]);
  fill_fragment(b, sink[1]);
  for (auto& sum : sums) load_matrix_sync(sum, sink + 256 * (&sum - sums), 16, mem_row_major);
  for (int trip = 0; trip < trips; ++trip) {
    for (auto& sum : sums) mma_sync(sum, a, b, sum);
  }
  if (sums[0].x[0] + sums[1].x[0] != 0) {
    for (auto& sum : sums) store_matrix_sync(sink + 256 * (&sum - sums), sum, 16, mem_row_major);
  }
}

inline void measure_instructions(const Machine& machine) {
  const auto with_doubles = [] __device__(double x, int*) { return fma(x, x, 0.25); };
  const auto special = [] __device__(float x, int*) {
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
  };
  const auto shuffle = [] __device__(int x, int*) { return __shfl_xor_sync(~0U, x, 1); };
  const auto from_constant = [] __device__(int x, int*) {
    return *reinterpret_cast<const int*>(reinterpret_cast<const char*>(constant_zeros) + x);
  };
  const auto from_shared = [] __device__(int x, int* zeros) {
    return *reinterpret_cast<const int*>(reinterpret_cast<const char*>(zeros + threadIdx.x) + x);
  };
  const Zeros<float> sink(512);
  std::puts("\n# Cycles of a multiprocessor, for each instruction of a warp.");
  report("float_cycles", cycles_between<float>(
                             machine, [] __device__(float x, int*) { return fmaf(x, x, 0.25F); }));
  report("integer_cycles", cycles_between<int>(machine, [] __device__(int x, int*) {
           return __funnelshift_l(x, x, x);
         }));
  report("multiply_cycles",
         cycles_between<int>(machine, [] __device__(int x, int*) { return x * x + 1; }));
  report("double_cycles", cycles_between<double>(machine, with_doubles));
  report("special_cycles", cycles_between<float>(machine, special));
  report("tensor_cycles", machine.hertz / (32 * 4) * seconds_of_a_trip(2000, [&](int trips) {
                            tensor_products<<<machine.multiprocessors, 1024>>>(trips, sink);
                          }));
  report("shuffle_cycles", cycles_between<int>(machine, shuffle));
  report("constant_cycles", cycles_between<int>(machine, from_constant));
  report("shared_cycles", cycles_between<int>(machine, from_shared));
  // Floats are added by a loop, which four lanes at one address go round four times.
  report("shared_retry_cycles", cycles_between<float>(machine, [] __device__(float x, int* zeros) {
                                  return atomicAdd(reinterpret_cast<float*>(zeros) +
                                                       threadIdx.x / 128 * 32 + threadIdx.x % 8,
                                                   1.0F),
                                         x;
                                }) / 4);

  std::puts("\n# Cycles until a result is there.");
  report("double_latency", latency_of<double>(machine, with_doubles));
  report("special_latency", latency_of<float>(machine, special));
  report("shuffle_latency", latency_of<int>(machine, shuffle));
  report("constant_latency", latency_of<int>(machine, from_constant));
  report("shared_latency", latency_of<int>(machine, from_shared) - kSumLatency);
  const auto barrier = [] __device__(int x, int*) { return __syncthreads(), x; };
  const double alone = report("barrier_latency", latency_of<int>(machine, barrier));
  report("barrier_latency_of_a_warp", (latency_of<int>(machine, barrier, 1024) - alone) / 31);
  report("fence_latency",
         latency_of<int>(machine, [] __device__(int x, int*) { return __threadfence(), x; }));
}
