// Double accumulators and cooperative groups, in two launches.
#include <cooperative_groups.h>

#include "reduction.cuh"

namespace cg = cooperative_groups;

template <class In, class Out>
__global__ void accumulate(const In* values, size_t n, Out* sums) {
  __shared__ double warps[32];
  auto block = cg::this_thread_block();
  auto warp = cg::tiled_partition<32>(block);
  auto fold = [&](double d) {
    for (int by = 16; by > 0; by /= 2) d += warp.shfl_down(d, by);
    return d;
  };
  double d = 0;
  for (size_t i = blockIdx.x * 1024 + threadIdx.x; i < n; i += gridDim.x * 1024) d += values[i];
  d = fold(d);
  if (warp.thread_rank() == 0) warps[warp.meta_group_rank()] = d;
  block.sync();
  if (warp.meta_group_rank() != 0) return;
  d = fold(warps[warp.thread_rank()]);
  if (warp.thread_rank() == 0) sums[blockIdx.x] = Out(d);
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  const unsigned blocks = min(n / 1024 + 1, size_t(1024));
  accumulate<<<blocks, 1024>>>(in, n, static_cast<double*>(scratch));
  accumulate<<<1, 1024>>>(static_cast<double*>(scratch), blocks, out);
}
