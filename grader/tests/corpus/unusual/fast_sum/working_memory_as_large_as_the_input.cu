// Copies its input first, which the largest case must find room for.
#include "reduction.cuh"

__global__ void partial_sums(const float* in, size_t n, float* out) {
  __shared__ float tree[256];
  float mine = 0;
  for (size_t i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) mine += in[i];
  tree[threadIdx.x] = mine;
  for (int width = 128; width > 0; width /= 2) {
    __syncthreads();
    if (threadIdx.x < width) tree[threadIdx.x] += tree[threadIdx.x + width];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = tree[0];
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  float* copy = nullptr;
  check_cuda(cudaMalloc(&copy, (n + 1) * sizeof(float)));
  check_cuda(cudaMemcpy(copy, in, n * sizeof(float), cudaMemcpyDeviceToDevice));
  partial_sums<<<512, 256>>>(copy, n, static_cast<float*>(scratch));
  partial_sums<<<1, 256>>>(static_cast<float*>(scratch), 512, out);
  check_cuda(cudaFree(copy));
}
