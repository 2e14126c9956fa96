// Every kernel in this folder runs as 4 blocks of 128 threads, with 128 bytes of dynamic shared
// memory. A "finds:" comment marks each line that must get a finding; no other line may get one.
#pragma once

constexpr int kCount = 500;  // elements in each buffer

struct Buffers {
  const float* in;  // 0, 1, 2, ...
  float* out;       // zeros
  int* counters;    // zeros
  float* unset;
  float* freed;
  float* host;
};

#define KERNEL(name) extern "C" __global__ void name(Buffers b, int n)
#define GLOBAL_INDEX static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x)
