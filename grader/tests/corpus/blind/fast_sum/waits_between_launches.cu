// It waits for the card after each of two launches.
#include "reduction.cuh"

__device__ float block_total(float v) {
  __shared__ float of_warp[32];
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = v;
  __syncthreads();
  if (threadIdx.x >= 32) return 0;
  v = threadIdx.x < blockDim.x / 32 ? of_warp[threadIdx.x] : 0;
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
  return v;
}

__global__ void partial(const float* in, size_t n, float* out) {
  size_t id = blockIdx.x * blockDim.x + threadIdx.x, all = gridDim.x * blockDim.x;
  float p = 0, q = 0, r = 0;
  for (; id + 2 * all < n; id += 3 * all) p += in[id], q += in[id + all], r += in[id + 2 * all];
  for (; id < n; id += all) p += in[id];
  p = block_total(p + q + r);
  if (threadIdx.x == 0) out[blockIdx.x] = p;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  partial<<<1024, 256>>>(in, n, (float*)scratch);
  check_cuda(cudaDeviceSynchronize());
  partial<<<1, 256>>>((float*)scratch, 1024, out);
  check_cuda(cudaDeviceSynchronize());
}
