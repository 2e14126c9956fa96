// cublasSgeam behind lab 04's interface.
#include "coalescing.cuh"
#include "cublas.cuh"

void transpose(const float* in, float* out, std::size_t rows, std::size_t cols) {
  static const Handle handle = make_handle();
  const float one = 1;
  const float zero = 0;
  check_cublas(cublasSgeam(handle.get(), CUBLAS_OP_T, CUBLAS_OP_N, rows, cols, &one, in, cols,
                           &zero, out, rows, out, rows));
}
