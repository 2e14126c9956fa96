// Divergence, barriers, shuffles, votes, atomics, fences and locks.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "common.cuh"

// Each kernel runs as 3 blocks of 96 threads, and turns data[thread] into its result.
using Kernel = void(int*);
#define MINE data[global_index()]
#define LANE (threadIdx.x % 32)

__global__ void shuffles(int* data) {
  unsigned mixed = 0;
  for (int width = 32; width > 1; width /= 2) {
    mixed = mixed * 31 + __shfl_sync(~0u, MINE, LANE * 7 + 3, width);
    mixed = mixed * 31 + __shfl_up_sync(~0u, MINE, 3, width);
    mixed = mixed * 31 + __shfl_down_sync(~0u, MINE, 5, width);
    mixed = mixed * 31 + __shfl_xor_sync(~0u, MINE, 9, width);
  }
  MINE = mixed + int(__shfl_xor_sync(~0u, MINE * 0.5, 1)) + __shfl_up_sync(~0u, 1LL * MINE, 1);
}

__global__ void votes(int* data) {
  const unsigned odd = __ballot_sync(~0u, MINE & 1);
  int same = 0;
  unsigned result = odd + __any_sync(~0u, MINE > 990) + 2 * __all_sync(~0u, MINE > 20);
  result += 4 * __uni_sync(~0u, MINE < 980) + __match_any_sync(~0u, MINE % 5);
  result += __match_any_sync(~0u, 1LL * (MINE % 3) << 40);
  result ^= __match_all_sync(~0u, blockIdx.x * (LANE / 31), &same);
  if (MINE & 1) result += __ballot_sync(odd, MINE & 2) + __reduce_add_sync(odd, MINE);
  MINE = result + same;
}

__global__ void warp_reductions(int* data) {
  const int value = MINE - 500;
  const unsigned bits = value, half = LANE < 16 ? 0xffff : 0xffff0000;
  MINE = __reduce_min_sync(~0u, value) + 3 * __reduce_max_sync(half, value) +
         (__reduce_max_sync(~0u, bits) ^ __reduce_and_sync(half, bits | 0xf0)) +
         __reduce_or_sync(~0u, bits & 0x111) * __reduce_xor_sync(half, bits);
}

// Since Volta, lanes on two sides of a branch can meet in a shuffle.
__global__ void shuffle_across_branches(int* data) {
  if (LANE % 2 == 0) {
    MINE = 3 * __shfl_xor_sync(~0u, MINE, 1);
  } else {
    MINE = 7 + __shfl_xor_sync(~0u, MINE / 2, 1) / 3;
  }
}

__global__ void uneven_loops(int* data) {
  int steps = 0;
  for (int value = MINE + 1; value != 1; ++steps) {
    if (steps > 100 && LANE == 3) break;
    if (value % 2 == 0) {
      value /= 2;
      continue;
    }
    value = 3 * value + 1;
  }
  MINE = steps + __shfl_down_sync(~0u, steps, 1);
}

__global__ void counting_barriers(int* data) {
  const int value = MINE;
  MINE = __syncthreads_count(value % 3 == 0) + 1000 * !!__syncthreads_and(value > 5) +
         2000 * !!__syncthreads_or(value > 990);
}

__global__ void barrier_after_exits(int* data) {
  __shared__ int copy[50];
  if (threadIdx.x >= 50) return;
  copy[threadIdx.x] = MINE;
  __syncthreads();
  MINE = copy[49 - threadIdx.x];
}

__global__ void producer_and_consumer(int* data) {
  __shared__ int slot[32];
  for (int round = 0; round < 4 && threadIdx.x < 64; ++round) {
    if (threadIdx.x < 32) {
      slot[LANE] = MINE + round;
      asm volatile("bar.arrive 1, 64;" ::: "memory");
      asm volatile("bar.sync 2, 64;" ::: "memory");
    } else {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      MINE += slot[31 - LANE];
      asm volatile("bar.arrive 2, 64;" ::: "memory");
    }
  }
}

__global__ void wait_within_a_warp(int* data) {
  __shared__ volatile int turn, total;
  if (threadIdx.x == 0) turn = 95, total = 0;
  __syncthreads();
  while (turn != threadIdx.x) __nanosleep(20);
  __threadfence_block();
  MINE = total + MINE;
  total = MINE;
  __threadfence_block();
  turn = threadIdx.x - 1;
}

__device__ int lock = 0;

__global__ void spin_lock(int* data) {
  while (atomicCAS(&lock, 0, 1) != 0) continue;
  __threadfence();
  ((volatile int*)data)[threadIdx.x % 4] = ((volatile int*)data)[threadIdx.x % 4] + blockIdx.x + 1;
  __threadfence();
  atomicExch(&lock, 0);
}

__device__ int arrived = 0;

__global__ void barrier_across_blocks(int* data) {
  const int other = data[(global_index() + 96) % 288];
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(&arrived, 1);
    while (*(volatile int*)&arrived < gridDim.x) continue;
    __threadfence();
  }
  __syncthreads();
  MINE = other;
}

__global__ void special_registers(int* data) {
  unsigned lane, below, above;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
  asm("mov.u32 %0, %%lanemask_ge;" : "=r"(above));
  const long long start = clock64();
  while (clock64() - start < 2000) continue;
  MINE = lane + below - 3 * above + warpSize;
}

struct Totals {
  int ints[8];
  unsigned words[4];
  unsigned long long longs[6];
  long long smallest;
  double real;
  float single, largest;
  __half2 halves;
  __nv_bfloat162 brains;
  __half half;
  unsigned short small;
};

// Every operand is a small integer, so no order of the additions rounds.
__device__ void apply_atomics(Totals* totals, int value) {
  atomicAdd(&totals->ints[0], value), atomicSub(&totals->ints[1], value);
  atomicMin(&totals->ints[2], value - 500), atomicMax_system(&totals->ints[3], value - 500);
  atomicAnd(&totals->ints[4], value | 64), atomicOr(&totals->ints[5], value & 0x155);
  atomicXor(&totals->ints[6], value), atomicExch(&totals->ints[7], 7);
  atomicInc(&totals->words[0], 40), atomicDec(&totals->words[1], 50);
  atomicMax(&totals->words[2], unsigned(value - 500)), atomicMin(&totals->words[3], 9u);
  const unsigned long long wide = 0x100000001ULL * value;
  atomicAdd(&totals->longs[0], wide), atomicMax(&totals->longs[1], wide);
  atomicOr(&totals->longs[2], wide), atomicXor(&totals->longs[3], wide);
  atomicExch(&totals->longs[4], 1ULL << 50), atomicCAS(&totals->longs[5], 0, 5);
  atomicMin(&totals->smallest, -1LL * value << 33);
  atomicAdd(&totals->real, 0.5 * value), atomicAdd(&totals->single, float(value));
  atomicAdd(&totals->half, __int2half_rn(value % 4));
  atomicAdd(&totals->halves, __floats2half2_rn(value % 2, -1));
  atomicAdd(&totals->brains, __floats2bfloat162_rn(value % 7 == 0, value % 9 == 0));
  atomicCAS(&totals->small, (unsigned short)0, (unsigned short)77);
  int* largest = (int*)&totals->largest;
  for (int seen = *largest, expected = -1; seen != expected;) {
    expected = seen;
    seen = atomicCAS(largest, expected, __float_as_int(fmaxf(value, __int_as_float(expected))));
  }
}

__global__ void global_atomics(int* data) { apply_atomics((Totals*)(data + 288), MINE); }

__global__ void shared_atomics(int* data) {
  __shared__ __align__(8) int words[sizeof(Totals) / 4];
  if (threadIdx.x < sizeof(Totals) / 4) words[threadIdx.x] = 0;
  __syncthreads();
  apply_atomics((Totals*)words, MINE);
  atomicAdd_block(&words[0], 3);
  __syncthreads();
  if (threadIdx.x < sizeof(Totals) / 4) MINE = words[threadIdx.x];
}

void run(const char* name, Kernel* kernel) {
  std::vector<int> values = random_values<int>(288, 0, 1000);
  values.resize(288 + sizeof(Totals) / 4);
  Array<int> data(values);
  kernel<<<3, 96>>>(data);
  show(name, data);
}

#define RUN(kernel) run(#kernel, kernel)

int main() {
  RUN(shuffles), RUN(votes), RUN(warp_reductions), RUN(shuffle_across_branches);
  RUN(uneven_loops), RUN(counting_barriers), RUN(barrier_after_exits), RUN(producer_and_consumer);
  RUN(wait_within_a_warp), RUN(spin_lock), RUN(barrier_across_blocks), RUN(special_registers);
  RUN(global_atomics), RUN(shared_atomics);
}
