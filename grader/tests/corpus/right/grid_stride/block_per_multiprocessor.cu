// One block of 256 threads for each multiprocessor.
#include "vector_add.cuh"

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  const size_t all = size_t(gridDim.x) * blockDim.x;
  for (size_t k = size_t(blockIdx.x) * blockDim.x + threadIdx.x; k < n; k += all)
    sum[k] = a[k] + b[k];
}

void vector_add(const float* a, const float* b, float* sum, size_t n) {
  int sms = 0;
  check_cuda(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
  add_kernel<<<sms, 256>>>(a, b, sum, n);
}
