#include <cooperative_groups.h>
#include <cuda_pipeline.h>

#include "prelude.cuh"

namespace cg = cooperative_groups;

KERNEL(copies_unset) {
  __shared__ float tile[128];
  if (GLOBAL_INDEX < 128) tile[threadIdx.x] = b.unset[threadIdx.x];
  __syncthreads();
  if (GLOBAL_INDEX < 128) b.out[threadIdx.x] = tile[127 - threadIdx.x];
}

struct Padded {
  char tag;
  double value;
  int count;
};

KERNEL(copies_padding) {
  __shared__ Padded items[32];
  Padded* first = reinterpret_cast<Padded*>(b.unset);
  if (GLOBAL_INDEX < 32) {
    items[threadIdx.x].tag = 'a';
    items[threadIdx.x].value = threadIdx.x;
    items[threadIdx.x].count = n;
  }
  __syncthreads();
  if (GLOBAL_INDEX < 32) first[threadIdx.x] = items[31 - threadIdx.x];
  __syncthreads();
  if (GLOBAL_INDEX >= 32) return;
  const Padded item = first[threadIdx.x ^ 1];
  first[32 + threadIdx.x] = item;
  b.out[threadIdx.x] = item.tag + item.value + item.count;
}

KERNEL(discards_unset) {
  const float value = 3 * b.unset[threadIdx.x];
  if (GLOBAL_INDEX < n) b.out[GLOBAL_INDEX] = n < 0 ? value : 1;
}

KERNEL(stores_one_value) {
  __shared__ volatile int size;
  __shared__ bool found;
  size = n;
  if (threadIdx.x % 3 == 0) found = true;
  b.counters[0] = size;
  __syncthreads();
  if (found) b.counters[1] = 1;
}

KERNEL(one_thread_reads_the_total) {
  __shared__ float tile[128];
  float total = 0;
  for (int round = 0; round < n % 7; ++round) {
    tile[threadIdx.x] = round + threadIdx.x;
    __syncthreads();
    if (threadIdx.x == 0) total += tile[0];
  }
  if (GLOBAL_INDEX < n) b.out[GLOBAL_INDEX] = total;
}

KERNEL(loads_more_than_it_uses) {
  __shared__ float4 four;
  if (threadIdx.x == 0) four = {1, 2, 3, 4};
  __syncthreads();
  if (threadIdx.x == 64) four.w = n;
  if (GLOBAL_INDEX < n) b.out[GLOBAL_INDEX] = four.x + four.y + four.z;
}

KERNEL(wide_stores_after_an_odd_variable) {
  __shared__ volatile float odd;
  __shared__ float tile[512];
  odd = n;
  asm("st.v4.f32 [%0], {%1, %1, %1, %1};" ::"l"(tile + 4 * threadIdx.x), "f"(+odd));
}

KERNEL(neighbouring_bytes) {
  char* bytes = reinterpret_cast<char*>(b.out);
  bytes[GLOBAL_INDEX * 3] += 1;
}

KERNEL(barrier_after_exits) {
  __shared__ float tile[128];
  if (GLOBAL_INDEX >= n) return;
  tile[threadIdx.x] = b.in[GLOBAL_INDEX];
  __syncthreads();
  b.out[GLOBAL_INDEX] = tile[threadIdx.x / 2];
}

KERNEL(stores_and_exits_before_a_barrier) {
  __shared__ float tile[128];
  float* out = &b.out[blockIdx.x * 125 + threadIdx.x];
  if (threadIdx.x >= 125) return;
  if (threadIdx.x >= 100) {
    *out = 0;
    return;
  }
  tile[threadIdx.x] = b.in[threadIdx.x];
  __syncthreads();
  *out = tile[99 - threadIdx.x];
}

KERNEL(exits_from_a_loop_with_a_barrier) {
  if (GLOBAL_INDEX >= n) return;
  for (float sum = 0;; sum += b.in[1]) {
    if (sum > threadIdx.x % 5) {
      b.out[GLOBAL_INDEX] = sum;
      return;
    }
    __syncthreads();
  }
}

KERNEL(tree_whose_threads_exit) {
  __shared__ float tile[128];
  tile[threadIdx.x] = 1;
  for (int step = 64; step > 0; step /= 2) {
    __syncthreads();
    if (threadIdx.x >= step) return;
    tile[threadIdx.x] += tile[threadIdx.x + step];
  }
  if (n > 0) b.out[blockIdx.x] = tile[0];
}

KERNEL(uneven_loop_then_exit) {
  for (int i = GLOBAL_INDEX; i < n; i += 512) {
    b.out[i] = 1;
    __syncthreads();
  }
}

KERNEL(stencil_whose_edges_exit) {
  __shared__ int tile[128];
  const int t = threadIdx.x, i = blockIdx.x * 125 + t;
  if (t >= 125) return;
  tile[t] = b.in[i];
  if (t == 0 || t == 124) {
    b.counters[i] = tile[t];
    return;
  }
  __syncthreads();
  b.counters[i] = tile[1] + tile[t];
}

KERNEL(synced_lanes) {
  __shared__ volatile float tile[128];
  tile[threadIdx.x] = threadIdx.x;
  for (int step = 16; step > 0; step /= 2) {
    __syncwarp();
    const float sum = tile[threadIdx.x] + tile[threadIdx.x ^ step];
    __syncwarp();
    tile[threadIdx.x] = sum;
  }
}

KERNEL(synced_tiles) {
  __shared__ float values[128];
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  values[threadIdx.x] = threadIdx.x;
  if (tile.meta_group_rank() % 2 == 0) return;
  tile.sync();
  if (GLOBAL_INDEX < n) b.out[GLOBAL_INDEX] = values[threadIdx.x ^ 7];
}

KERNEL(compare_and_swap_loop) {
  int seen = b.counters[0];
  int assumed;
  do {
    assumed = seen;
    seen = atomicCAS(b.counters, assumed, assumed + 1);
  } while (seen != assumed);
}

KERNEL(looks_before_an_atomic) {
  if (GLOBAL_INDEX > b.counters[3]) atomicMax(&b.counters[3], GLOBAL_INDEX);
}

KERNEL(probes_a_table) {
  const int key = 1 + GLOBAL_INDEX % 200;
  for (unsigned slot = key * 6 % 256;; slot = (slot + 1) % 256) {
    const int seen = b.counters[slot];
    if (seen == key) break;
    if (seen == 0 && atomicCAS(&b.counters[slot], 0, key) % key == 0) break;
  }
}

KERNEL(last_block) {
  __shared__ bool is_last;
  if (threadIdx.x < 100) b.out[blockIdx.x * 100 + threadIdx.x] = threadIdx.x;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) is_last = atomicAdd(b.counters, 1) == gridDim.x - 1;
  __syncthreads();
  if (!is_last || threadIdx.x >= 100) return;
  b.out[threadIdx.x] += b.out[199 - threadIdx.x] + b.out[299 - threadIdx.x];
  if (threadIdx.x == 0) b.counters[0] = 0;
}

KERNEL(one_fence_for_the_block) {
  if (threadIdx.x < 100) b.out[blockIdx.x * 100 + threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (threadIdx.x != 5) return;
  __threadfence();
  if (atomicAdd(b.counters, 1) == gridDim.x - 1) b.out[499] = b.out[99] + b.out[140];
}

KERNEL(lock_for_every_thread) {
  while (atomicCAS(b.counters, 0, 1) != 0) continue;
  __threadfence();
  b.out[0] += 1;
  __threadfence();
  atomicExch(b.counters, 0);
}

KERNEL(waits_for_a_later_block) {
  volatile int* flags = b.counters;
  if (threadIdx.x != 0) return;
  while (blockIdx.x < 3 && flags[blockIdx.x + 1] == 0) continue;
  b.out[blockIdx.x] = b.out[blockIdx.x + 1] + 1;
  __threadfence();
  flags[blockIdx.x] = 1;
}

KERNEL(waits_for_a_later_warp) {
  __shared__ volatile int ready;
  __shared__ float value;
  if (threadIdx.x == 0) ready = 0;
  __syncthreads();
  if (threadIdx.x == 100) {
    value = n;
    __threadfence_block();
    ready = 1;
  }
  while (ready == 0) continue;
  __threadfence_block();
  if (GLOBAL_INDEX < n) b.out[GLOBAL_INDEX] = value;
}

KERNEL(watches_the_clock) {
  for (const long long start = clock64(); clock64() - start < 1'000'000;) continue;
}

struct Fields {
  unsigned low : 5, middle : 11, high : 16;
};

KERNEL(reads_the_bit_fields_that_it_set) {
  __shared__ Fields fields[128];
  fields[threadIdx.x].low = n;
  __syncthreads();
  fields[threadIdx.x ^ 1].high = threadIdx.x;
  __syncthreads();
  const Fields other = fields[127 - threadIdx.x];
  if (GLOBAL_INDEX < n && other.low > 0) b.out[GLOBAL_INDEX] = other.low + other.high;
}

KERNEL(shifts_the_unset_bits_away) {
  __shared__ unsigned words[128];
  reinterpret_cast<unsigned char*>(words + threadIdx.x)[3] = threadIdx.x;
  __syncthreads();
  atomicAdd(b.counters, *static_cast<volatile unsigned*>(words + (threadIdx.x ^ 1)) >> 24);
}

KERNEL(sets_a_variable_only_where_it_is_used) {
  float value;
  if (GLOBAL_INDEX < n) value = b.in[GLOBAL_INDEX];
  __syncthreads();
  if (GLOBAL_INDEX < n) b.out[GLOBAL_INDEX] = 2 * value;
}

KERNEL(sets_a_variable_in_the_first_round) {
  float best;
#pragma unroll 1
  for (int i = 0; i < n % 7; ++i) best = i == 0 ? b.in[i] : fmaxf(best, b.in[i]);
  if (GLOBAL_INDEX < n) b.out[GLOBAL_INDEX] = best;
}

KERNEL(broadcasts_what_one_lane_set) {
  float value;
  if (threadIdx.x % 32 == 0) value = b.in[threadIdx.x];
  value = __shfl_sync(~0U, value, 0);
  if (GLOBAL_INDEX < n) b.out[GLOBAL_INDEX] = value + 1;
}

KERNEL(drops_what_an_absent_lane_gave) {
  const unsigned lane = threadIdx.x % 32, present = __ballot_sync(~0U, lane < 20);
  if (lane >= 20) return;
  float sum = b.in[threadIdx.x];
  for (int step = 16; step > 0; step /= 2) {
    const float other = __shfl_down_sync(present, sum, step);
    if (lane + step < 20) sum += other;
  }
  if (lane == 0) atomicAdd(b.out, sum);
}

KERNEL(blocks_loop_unequally_often) {
  for (int round = 0; round <= blockIdx.x; ++round) {
    atomicAdd(b.counters, 1);
    __syncthreads();
  }
}

KERNEL(reads_each_stage_after_its_wait) {
  __shared__ float tiles[2][128];
  for (int stage = 0; stage < 2; ++stage) {
    __pipeline_memcpy_async(&tiles[stage][threadIdx.x], &b.in[threadIdx.x], sizeof(float));
    __pipeline_commit();
  }
  __pipeline_wait_prior(1);
  atomicAdd(b.out, tiles[0][threadIdx.x]);
  __pipeline_wait_prior(0);
  __syncthreads();
  atomicAdd(b.out, tiles[1][threadIdx.x ^ 64]);
}

KERNEL(chooses_between_local_arrays) {
  float first[8] = {}, second[8] = {};
  float *from = first, *to = second;
#pragma unroll 1
  for (int round = 0; round < n % 7; ++round) {
    to[threadIdx.x % 8] = from[(threadIdx.x + round) % 8] + 1;
    float* const last = to;
    to = from, from = last;
  }
  atomicAdd(b.out, from[n % 8]);
}
