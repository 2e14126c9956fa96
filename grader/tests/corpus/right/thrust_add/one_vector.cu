// One device vector holds both inputs, and cudaMemcpy fills it.
#include <thrust/device_vector.h>

#include "vector_add.cuh"

static __global__ void fold(float* both, size_t half) {
  const size_t i = blockIdx.x * 1024ul + threadIdx.x;
  if (i < half) both[i] += both[half + i];
}

void add_host_arrays(const float* a, const float* b, float* sum, size_t n) {
  if (!n) return;
  thrust::device_vector<float> storage(2 * n);
  float* raw = thrust::raw_pointer_cast(&storage[0]);
  check_cuda(cudaMemcpy(raw, a, 4 * n, cudaMemcpyDefault));
  check_cuda(cudaMemcpy(raw + n, b, 4 * n, cudaMemcpyDefault));
  fold<<<(n + 1023) / 1024, 1024>>>(raw, n);
  check_cuda(cudaMemcpy(sum, raw, 4 * n, cudaMemcpyDefault));
}
