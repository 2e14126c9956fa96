// A sample submission: correct, but one block cannot keep a card busy.
#include "reduction.cuh"

__global__ void sum_in_one_block(const float* in, std::size_t n, float* out) {
  __shared__ double partial[1024];
  double sum = 0;
  for (std::size_t i = threadIdx.x; i < n; i += blockDim.x) sum += in[i];
  partial[threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int t = 1; t < 1024; ++t) sum += partial[t];
  *out = sum;
}

void fast_sum(const float* in, std::size_t n, float* out, void*) {
  sum_in_one_block<<<1, 1024>>>(in, n, out);
}
