// Three device vectors, staged through host vectors, and a kernel that strides.
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <algorithm>

#include "vector_add.cuh"

__global__ void vecAdd(const float* x, const float* y, float* z, size_t len) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < len; i += gridDim.x * blockDim.x) {
    z[i] = x[i] + y[i];
  }
}

void add_host_arrays(const float* a, const float* b, float* sum, size_t n) {
  thrust::device_vector<float> d_a(a, a + n);
  thrust::device_vector<float> d_b(b, b + n);
  thrust::device_vector<float> d_sum(n);
  vecAdd<<<64, 128>>>(d_a.data().get(), d_b.data().get(), d_sum.data().get(), n);
  thrust::host_vector<float> h_sum = d_sum;
  std::copy(h_sum.begin(), h_sum.end(), sum);
}
