#include <cuda_pipeline.h>

#include <cassert>
#include <cstdio>

#include "prelude.cuh"

__constant__ float table[16];

KERNEL(unguarded_read) {
  atomicAdd(b.out, b.in[GLOBAL_INDEX]);  // finds: out-of-bounds
}

KERNEL(left_neighbour) {
  if (GLOBAL_INDEX < n) b.out[GLOBAL_INDEX - 1] = 1;  // finds: out-of-bounds
}

KERNEL(stray_in_a_library_function) {
  atomicAdd(&b.counters[GLOBAL_INDEX], 1);  // finds: out-of-bounds
}

KERNEL(small_shared_array) {
  __shared__ float first[100], second[128];
  first[threadIdx.x] = 1;  // finds: out-of-bounds
  second[threadIdx.x] = 2;
  __syncthreads();
  if (threadIdx.x == 0) b.out[blockIdx.x] = first[n % 7] + second[n % 7];
}

KERNEL(dynamic_shared_sized_in_elements) {
  extern __shared__ float tile[];
  tile[threadIdx.x] = 1;  // finds: out-of-bounds
}

KERNEL(past_a_constant_array) {
  if (GLOBAL_INDEX <= 16) b.out[GLOBAL_INDEX] = table[GLOBAL_INDEX];  // finds: out-of-bounds
}

KERNEL(past_a_local_array) {
  float own[8] = {};
  own[threadIdx.x % 8] = 1;
  if (GLOBAL_INDEX < n) b.out[GLOBAL_INDEX] = own[threadIdx.x % 9];  // finds: out-of-bounds
}

KERNEL(null_pointer) {
  *reinterpret_cast<float*>(static_cast<size_t>(b.counters[0])) = 1;  // finds: out-of-bounds
}

KERNEL(odd_float4) {
  const float4 four = *reinterpret_cast<const float4*>(b.in + 1);  // finds: misaligned
  b.out[0] = four.x + four.y + four.z + four.w;
}

KERNEL(freed_buffer) { b.freed[0] = 1; }  // finds: use-after-free

KERNEL(freed_in_the_kernel) {
  volatile int* own = static_cast<int*>(malloc(4));
  free(const_cast<int*>(own));
  *own = 1;  // finds: use-after-free
}

KERNEL(host_pointer) { b.host[threadIdx.x] = 1; }  // finds: host-pointer

KERNEL(adds_to_unset) {
  if (GLOBAL_INDEX < n) b.unset[GLOBAL_INDEX] += 1;  // finds: uninitialized
}

KERNEL(doubles_unset_integers) {
  if (GLOBAL_INDEX < n) reinterpret_cast<int*>(b.unset)[GLOBAL_INDEX] *= 2;  // finds: uninitialized
}

KERNEL(counts_in_unset) { atomicAdd(b.unset, 1); }  // finds: uninitialized

KERNEL(indexes_with_unset) {
  b.out[0] = b.in[reinterpret_cast<int*>(b.unset)[0] & 7];  // finds: uninitialized
}

KERNEL(prints_unset) {
  if (GLOBAL_INDEX == 0) printf("%f\n", b.unset[0]);  // finds: uninitialized
}

__device__ __noinline__ float twice(float value) { return 2 * value; }

KERNEL(passes_unset_to_a_function) {
  const float value = b.unset[0];  // finds: uninitialized
  b.out[0] = twice(value);
}

KERNEL(sums_an_unfilled_tile) {
  __shared__ float tile[128];
  if (GLOBAL_INDEX < n) tile[threadIdx.x] = b.in[GLOBAL_INDEX];
  for (int step = 64; step > 0; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step) tile[threadIdx.x] += tile[threadIdx.x + step];  // finds: uninitialized
  }
  if (threadIdx.x == 0) b.out[blockIdx.x] = tile[0];
}

KERNEL(shuffles_unset) {
  float sum = threadIdx.x == 31 ? b.unset[0] : 1;  // finds: uninitialized
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0U, sum, step);
  if (GLOBAL_INDEX == 0) b.out[0] = sum;
}

KERNEL(missing_barrier) {
  __shared__ float tile[128];
  tile[threadIdx.x] = threadIdx.x;  // finds: race
  if (GLOBAL_INDEX < n) b.out[GLOBAL_INDEX] = 2 * tile[127 - threadIdx.x];
}

KERNEL(missing_barrier_before_reuse) {
  __shared__ float tile[128];
  float sum = 0;
#pragma unroll 1
  for (int round = 0; round < 2; ++round) {
    tile[threadIdx.x] = round + threadIdx.x;  // finds: race
    __syncthreads();
    sum += tile[threadIdx.x ^ 32];
  }
  if (GLOBAL_INDEX < n) b.out[GLOBAL_INDEX] = sum;
}

KERNEL(one_thread_reads_another_too_late) {
  __shared__ float tile[128];
  float total = 0;
#pragma unroll 1
  for (int round = 0; round < n % 7; ++round) {
    tile[threadIdx.x] = round + threadIdx.x;
    __syncthreads();
    if (threadIdx.x == 0) total += tile[64];  // finds: race
  }
  if (GLOBAL_INDEX < n) b.out[GLOBAL_INDEX] = total;
}

KERNEL(lanes_assumed_in_step) {
  __shared__ volatile float tile[128];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (threadIdx.x < 16) tile[threadIdx.x] = tile[threadIdx.x + 1];  // finds: race
}

KERNEL(syncs_the_wrong_lanes) {
  __shared__ float tile[128];
  tile[threadIdx.x] = threadIdx.x;
  __syncwarp(threadIdx.x % 32 < 16 ? 0xffff : 0xffff0000);
  if (GLOBAL_INDEX < n) b.out[GLOBAL_INDEX] = tile[threadIdx.x ^ 16];  // finds: race
}

KERNEL(plain_counter) { b.counters[0] += 1; }  // finds: race

KERNEL(plain_sum_of_blocks) {
  if (threadIdx.x == 0) b.out[0] += b.in[blockIdx.x + 1];  // finds: race
}

KERNEL(blocks_overlap) { b.out[threadIdx.x] = blockIdx.x; }  // finds: race

KERNEL(bytes_overlap) {
  reinterpret_cast<char*>(b.out)[GLOBAL_INDEX / 2] = threadIdx.x;  // finds: race
}

KERNEL(clears_the_total_itself) {
  if (GLOBAL_INDEX == 0) b.out[0] = 0;
  __syncthreads();
  atomicAdd(b.out, 1);  // finds: race
}

KERNEL(reads_bins_too_early) {
  __shared__ int bins[128];
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[threadIdx.x * 7 % 128], 1);  // finds: race
  atomicAdd(&b.counters[threadIdx.x], bins[threadIdx.x]);
}

KERNEL(reads_outside_the_lock) {
  if (threadIdx.x != 0) return;
  const int count = b.counters[1];  // finds: race
  while (atomicCAS(b.counters, 0, 1) != 0) continue;
  __threadfence();
  b.counters[1] = count + 1;
  __threadfence();
  atomicExch(b.counters, 0);
}

KERNEL(last_block_without_a_fence) {
  if (threadIdx.x != 0) return;
  b.out[blockIdx.x] = 1;
  if (atomicAdd(b.counters, 1) == 3) b.out[9] = b.out[0] + b.out[1];  // finds: race
}

KERNEL(fence_after_the_flag) {
  if (threadIdx.x != 0) return;
  b.out[blockIdx.x] = 1;
  const int ticket = atomicAdd(b.counters, 1);
  __threadfence();
  if (ticket == 3) b.out[9] = b.out[1] + b.out[2];  // finds: race
}

KERNEL(fence_for_the_block_only) {
  if (threadIdx.x != 0) return;
  b.out[blockIdx.x] = 1;
  __threadfence_block();
  if (atomicAdd(b.counters, 1) == 3) b.out[9] = b.out[0] + b.out[1];  // finds: race
}

KERNEL(barrier_in_a_branch) {
  if (threadIdx.x < 40) {
    b.out[GLOBAL_INDEX] = 1;
    __syncthreads();  // finds: barrier-divergence
  }
  atomicAdd(b.counters, 1);
  __syncthreads();
}

KERNEL(only_barrier_in_a_branch) {
  if (threadIdx.x >= 112) __syncthreads();  // finds: barrier-divergence
  if (GLOBAL_INDEX < n) b.out[GLOBAL_INDEX] = b.in[GLOBAL_INDEX];
}

KERNEL(barrier_inside_the_tree_step) {
  __shared__ float tile[128];
  tile[threadIdx.x] = 1;
  __syncthreads();
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (threadIdx.x < step) {
      tile[threadIdx.x] += tile[threadIdx.x + step];
      __syncthreads();  // finds: barrier-divergence
    }
  }
  if (threadIdx.x == 0) b.out[blockIdx.x] = tile[0];
}

KERNEL(barrier_in_an_uneven_loop) {
  float sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    sum += b.in[i];
    __syncthreads();  // finds: barrier-divergence
  }
  if (sum < 0) atomicAdd(b.out, sum);
}

KERNEL(shuffle_in_a_branch) {
  float value = b.in[threadIdx.x];
  if (threadIdx.x < 16) value += __shfl_down_sync(~0U, value, 1);  // finds: barrier-divergence
  __syncthreads();
  if (GLOBAL_INDEX < n) b.out[GLOBAL_INDEX] = value;
}

KERNEL(stride_of_zero) {
  for (int i = 0; i < n; i += b.counters[0]) b.out[GLOBAL_INDEX % n] += 1;  // finds: hang
}

KERNEL(flag_that_nobody_sets) {
  while (atomicAdd(b.counters, 0) == 0) continue;  // finds: hang
}

__device__ __noinline__ float bottomless(int depth) {
  return depth == 0 ? 1 : 1 / bottomless(depth + 1) + depth;  // finds: out-of-bounds
}
KERNEL(endless_recursion) { b.out[0] = bottomless(n); }

KERNEL(failed_assertion) { assert(n < 0); }  // finds: api-error

KERNEL(accumulator_never_set) {
  float sum;
  for (int i = threadIdx.x; i < n; i += 128) sum += b.in[i];  // finds: uninitialized
  atomicAdd(b.out, sum);
}

KERNEL(unrolled_accumulator_never_set) {
  float sum;
  for (int i = 0; i < 3; ++i) sum += b.in[threadIdx.x + i];  // finds: uninitialized
  if (GLOBAL_INDEX < n) b.out[GLOBAL_INDEX] = sum;
}

KERNEL(maximum_never_set) {
  int best;
#pragma unroll 1
  for (int i = threadIdx.x; i < n; i += 128) {
    best = max(best, b.counters[i]);  // finds: uninitialized
  }
  if (GLOBAL_INDEX < n) b.out[GLOBAL_INDEX] = best;
}

KERNEL(local_array_half_set) {
  float own[8];
#pragma unroll 1
  for (int i = 0; i < n % 7; ++i) own[i] = b.in[i];
  if (GLOBAL_INDEX < n) b.out[GLOBAL_INDEX] = 2 * own[threadIdx.x % 8];  // finds: uninitialized
}

KERNEL(shifts_unset) {
  const unsigned word = reinterpret_cast<unsigned*>(b.unset)[threadIdx.x];  // finds: uninitialized
  if ((word >> 9) == 3) b.counters[0] = 1;
}

KERNEL(masks_unset) {
  const unsigned word = reinterpret_cast<unsigned*>(b.unset)[threadIdx.x];  // finds: uninitialized
  atomicAdd(b.counters, word & 0xf0);
}

KERNEL(divides_unset) {
  const int word = reinterpret_cast<int*>(b.unset)[threadIdx.x];  // finds: uninitialized
  if (GLOBAL_INDEX < n) b.out[GLOBAL_INDEX] = word / n;
}

struct Fields {
  unsigned low : 5, middle : 11, high : 16;
};

KERNEL(reads_the_unset_bit_field) {
  __shared__ Fields fields[128];
  fields[threadIdx.x].low = n;  // finds: uninitialized
  __syncthreads();
  if (GLOBAL_INDEX < n) b.out[GLOBAL_INDEX] = fields[127 - threadIdx.x].middle;
}

KERNEL(barrier_in_a_grid_stride_loop) {
  int rounds = 0;
  for (int i = GLOBAL_INDEX; i < n + 100; i += 512, ++rounds) {
    __syncthreads();  // finds: barrier-divergence
    if (i < n) b.out[i] = b.in[i];
  }
  if (GLOBAL_INDEX < n) b.counters[GLOBAL_INDEX] = rounds;
}

KERNEL(barrier_as_often_as_the_warps_number) {
  int rounds = threadIdx.x / 32;
  do {
    atomicAdd(b.counters, 1);
    __syncthreads();  // finds: barrier-divergence
  } while (rounds-- > 0);
}

KERNEL(mask_without_the_caller) {
  const float first = __shfl_sync(0xffff, b.in[threadIdx.x], 0);  // finds: barrier-divergence
  if (GLOBAL_INDEX < n) b.out[GLOBAL_INDEX] = first;
}

KERNEL(uses_an_absent_lane) {
  const unsigned present = __ballot_sync(~0U, threadIdx.x % 32 < 20);
  if (threadIdx.x % 32 >= 20) return;
  float sum = b.in[threadIdx.x];
  sum += __shfl_down_sync(present, sum, 16);  // finds: uninitialized
  if (GLOBAL_INDEX < n) b.out[GLOBAL_INDEX] = sum;
}

KERNEL(reads_a_copy_before_its_wait) {
  __shared__ float tile[128];
  __pipeline_memcpy_async(&tile[threadIdx.x], &b.in[threadIdx.x], sizeof(float));
  __pipeline_commit();
  __syncthreads();
  atomicAdd(b.out, tile[threadIdx.x ^ 1]);  // finds: race
  __pipeline_wait_prior(0);
}

KERNEL(waits_for_the_older_copy_only) {
  __shared__ float tiles[2][128];
  for (int stage = 0; stage < 2; ++stage) {
    __pipeline_memcpy_async(&tiles[stage][threadIdx.x], &b.in[threadIdx.x], sizeof(float));
    __pipeline_commit();
  }
  __pipeline_wait_prior(1);
  atomicAdd(b.out, tiles[0][threadIdx.x]);
  atomicAdd(b.out, tiles[1][threadIdx.x]);  // finds: race
  __pipeline_wait_prior(0);
}

KERNEL(strays_into_the_next_local_array) {
  float first[8] = {}, second[8] = {};
  second[threadIdx.x % 8] = n;
  first[threadIdx.x % 10] = 1;  // finds: out-of-bounds
  atomicAdd(b.out, first[n % 8] + second[n % 7]);
}
