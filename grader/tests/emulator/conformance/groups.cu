// Cooperative groups, and libcu++'s atomics, barriers and asynchronous copies.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_pipeline.h>

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>

#include "common.cuh"

namespace cg = cooperative_groups;

// Each kernel runs as 4 blocks of 128 threads, and turns data[thread] into its result.
using Kernel = void(int*);
#define MINE data[global_index()]

__device__ int sum_through_memory(cg::thread_group group, int* slots, int value) {
  for (int half = group.size() / 2; half > 0; half /= 2) {
    slots[group.thread_rank()] = value;
    group.sync();
    if (group.thread_rank() < half) value += slots[group.thread_rank() + half];
    group.sync();
  }
  return value;
}

__global__ void any_group(int* data) {
  __shared__ int slots[128];
  const cg::thread_block block = cg::this_thread_block();
  const int of_block = sum_through_memory(block, slots, MINE);
  MINE = of_block +
         sum_through_memory(cg::tiled_partition(block, 16), slots + (threadIdx.x & ~15), MINE);
}

template <int kSize>
__global__ void tiles(int* data) {
  const auto tile = cg::tiled_partition<kSize>(cg::this_thread_block());
  const int value = MINE;
  MINE = cg::reduce(tile, value, cg::plus<int>()) + 3 * cg::inclusive_scan(tile, value) +
         5 * cg::exclusive_scan(tile, value) +
         cg::reduce(tile, 0.5f * value, cg::greater<float>()) + tile.shfl(value, 2) +
         tile.any(value > 990) + tile.meta_group_rank();
}

__global__ void coalesced(int* data) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const auto alike = cg::labeled_partition(warp, MINE % 3);
  const auto side = cg::binary_partition(warp, MINE > 400);
  const int result = cg::reduce(alike, MINE, cg::less<int>()) + alike.size() + side.thread_rank() +
                     cg::inclusive_scan(side, MINE);
  if (MINE % 2 == 0) {
    const cg::coalesced_group active = cg::coalesced_threads();
    MINE = result + active.shfl(MINE, 0) + active.size();
  }
}

__global__ void whole_grid(int* data) {
  const cg::grid_group grid = cg::this_grid();
  for (int step = 1; step < grid.size(); step *= 2) {
    const int before = grid.thread_rank() >= step ? data[grid.thread_rank() - step] : 0;
    grid.sync();
    MINE += before;
    grid.sync();
  }
}

__global__ void group_copy(int* data) {
  __shared__ alignas(16) int copy[128];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, copy, data + 128 * blockIdx.x, sizeof copy);
  cg::wait(block);
  MINE = copy[127 - threadIdx.x];
}

__global__ void pipelined_copy(int* data) {
  __shared__ int copy[128];
  __pipeline_memcpy_async(&copy[threadIdx.x], &MINE, sizeof(int));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  MINE = copy[threadIdx.x ^ 33];
}

__global__ void split_barrier(int* data) {
  using Barrier = cuda::barrier<cuda::thread_scope_block>;
  __shared__ int copy[128];
  __shared__ alignas(Barrier) char storage[sizeof(Barrier)];
  Barrier& barrier = *reinterpret_cast<Barrier*>(storage);
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  copy[threadIdx.x] = MINE;
  barrier.wait(barrier.arrive());
  const int other = copy[127 - threadIdx.x];
  barrier.arrive_and_wait();
  cuda::memcpy_async(&copy[threadIdx.x], &MINE, sizeof(int), barrier);
  barrier.arrive_and_wait();
  MINE = other + 3 * copy[threadIdx.x ^ 64];
}

__device__ int ready = 0;

__global__ void release_and_acquire(int* data) {
  const cuda::atomic_ref<int, cuda::thread_scope_device> flag(ready), total(data[511]);
  total.fetch_add(threadIdx.x, cuda::memory_order_relaxed);
  if (threadIdx.x != 0) return;
  while (flag.load(cuda::memory_order_acquire) != 3 - blockIdx.x) continue;
  data[0] = 3 * data[0] + blockIdx.x;
  flag.store(4 - blockIdx.x, cuda::memory_order_release);
}

void run(const char* name, Kernel* kernel) {
  Array<int> data(random_values<int>(512, 0, 1000));
  int* pointer = data;
  void* arguments[] = {&pointer};
  if (kernel == whole_grid) {
    CHECK(cudaLaunchCooperativeKernel((void*)kernel, 4, 128, arguments));
  } else {
    CHECK(cudaLaunchKernel((void*)kernel, 4, 128, arguments));
  }
  show(name, data);
}

#define RUN(kernel) run(#kernel, kernel)

int main() {
  RUN(any_group), RUN(tiles<4>), RUN(tiles<32>), RUN(tiles<64>), RUN(coalesced), RUN(whole_grid);
  RUN(release_and_acquire), RUN(group_copy), RUN(pipelined_copy), RUN(split_barrier);
}
