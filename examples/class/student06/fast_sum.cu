// A sample submission with a header of its own: correct, but far from the card's limit.
#include "columns.cuh"
#include "reduction.cuh"

void fast_sum(const float* in, std::size_t n, float* out, void* scratch) {
  double* wide = static_cast<double*>(scratch);
  double* narrow = wide + 32768;
  sum_columns<<<128, 256>>>(in, n, wide);
  sum_columns<<<1, 256>>>(wide, 32768, narrow);
  sum_columns<<<1, 1>>>(narrow, 256, out);
}
