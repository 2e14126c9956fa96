// A sample submission, oddly named: it does not compile.
#include "reduction.cuh"

void fast_sum(const float* in, std::size_t n, float* out, void*) {
  sum_kernel<<<128, 256>>>(in, n, out);
}
