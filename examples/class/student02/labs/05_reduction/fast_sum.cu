// A sample submission: the order of the atomic additions changes the bits from run to run.
#include "reduction.cuh"

__global__ void add_to_total(const float* in, std::size_t n, float* out) {
  float sum = 0;
  for (std::size_t i = blockIdx.x * 256 + threadIdx.x; i < n; i += 64 * 256) sum += in[i];
  atomicAdd(out, sum);
}

void fast_sum(const float* in, std::size_t n, float* out, void*) {
  check_cuda(cudaMemsetAsync(out, 0, sizeof(float)));
  add_to_total<<<64, 256>>>(in, n, out);
}
