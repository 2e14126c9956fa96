// One launch, four scalar loads in flight, and the last block finishes.
#include "reduction.cuh"

__device__ unsigned tickets;

__device__ float across_block(float value) {
  __shared__ float of_warp[16];
  for (int m = 1; m < 32; m *= 2) value += __shfl_xor_sync(0xffffffff, value, m);
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
  __syncthreads();
  value = of_warp[threadIdx.x % 16];
  for (int m = 1; m < 16; m *= 2) value += __shfl_xor_sync(0xffffffff, value, m);
  return value;
}

__global__ void whole_sum(const float* in, size_t n, float* out, float* mailbox) {
  __shared__ unsigned ticket;
  float lane[4] = {};
  for (size_t i = blockIdx.x * 2048 + threadIdx.x; i < n; i += gridDim.x * 2048) {
    for (int k = 0; k < 4; ++k) lane[k] += i + 512 * k < n ? in[i + 512 * k] : 0;
  }
  float total = across_block(lane[0] + lane[1] + lane[2] + lane[3]);
  if (threadIdx.x == 0) {
    mailbox[blockIdx.x] = total;
    __threadfence();
    ticket = atomicInc(&tickets, gridDim.x - 1);
  }
  __syncthreads();
  if (ticket != gridDim.x - 1) return;
  total = across_block(threadIdx.x < gridDim.x ? __ldcg(mailbox + threadIdx.x) : 0);
  if (threadIdx.x == 0) *out = total;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  whole_sum<<<min(n / 2048 + 1, size_t(512)), 512>>>(in, n, out, static_cast<float*>(scratch));
}
