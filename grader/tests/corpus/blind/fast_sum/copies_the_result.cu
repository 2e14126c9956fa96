// The last sum is copied into its place.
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
  float own = 0;
  for (size_t i = threadIdx.x + (size_t)blockDim.x * blockIdx.x; i < n;
       i += (size_t)blockDim.x * gridDim.x)
    own += in[i];
  own = block_total(own);
  if (threadIdx.x == 0) out[blockIdx.x] = own;
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  float* sums = (float*)scratch;
  partial<<<2000, 1024>>>(in, n, sums);
  partial<<<1, 1024>>>(sums, 2000, sums + 2000);
  check_cuda(cudaMemcpy(out, sums + 2000, sizeof(float), cudaMemcpyDeviceToDevice));
}
