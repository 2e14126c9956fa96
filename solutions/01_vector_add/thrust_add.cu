// sum = a + b for host arrays. The vectors allocate, copy and free, also when an exception
// passes; the kernel sees nothing but raw pointers.
#include <thrust/copy.h>
#include <thrust/device_vector.h>

#include "vector_add.cuh"

namespace {

constexpr int kThreads = 256;

__global__ void add_into(float* total, const float* more, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) total[i] += more[i];
}

}  // namespace

void add_host_arrays(const float* a, const float* b, float* sum, std::size_t n) {
  if (n == 0) return;
  thrust::device_vector<float> total(a, a + n);
  const thrust::device_vector<float> more(b, b + n);
  add_into<<<(n + kThreads - 1) / kThreads, kThreads>>>(thrust::raw_pointer_cast(total.data()),
                                                        thrust::raw_pointer_cast(more.data()), n);
  check_cuda(cudaGetLastError());
  thrust::copy(total.begin(), total.end(), sum);  // waits for the kernel
}
