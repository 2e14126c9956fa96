// A sample submission: it leaves the task to a library.
#include <cub/device/device_reduce.cuh>

#include "reduction.cuh"

void fast_sum(const float* in, std::size_t n, float* out, void* scratch) {
  std::size_t bytes = 1 << 20;
  check_cuda(cub::DeviceReduce::Sum(scratch, bytes, in, out, n));
}
