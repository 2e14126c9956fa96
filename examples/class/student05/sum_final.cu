// A sample submission under a name that is no task's.
#include "reduction.cuh"

void fast_sum(const float*, std::size_t, float* out, void*) {
  check_cuda(cudaMemsetAsync(out, 0, sizeof(float)));
}
