// A relaunched tree with interleaved threads, which allocates in every call.
#include "reduction.cuh"

__global__ void reduce(const float* g_in, float* g_out, size_t n) {
  __shared__ float sdata[256];
  unsigned tid = threadIdx.x;
  size_t i = (size_t)blockIdx.x * 256 + tid;
  sdata[tid] = (i < n) ? g_in[i] : 0.0f;
  __syncthreads();
  for (unsigned s = 1; s < blockDim.x; s *= 2) {
    if (tid % (2 * s) == 0) sdata[tid] += sdata[tid + s];
    __syncthreads();
  }
  if (tid == 0) g_out[blockIdx.x] = sdata[0];
}

void fast_sum(const float* in, size_t n, float* out, void* scratch) {
  if (n <= 256) {
    reduce<<<1, 256>>>(in, out, n);
    return;
  }
  size_t blocks = (n + 255) / 256;
  float* partial;
  check_cuda(cudaMalloc(&partial, blocks * sizeof(float)));
  reduce<<<blocks, 256>>>(in, partial, n);
  fast_sum(partial, blocks, out, scratch);
  check_cuda(cudaFree(partial));
}
