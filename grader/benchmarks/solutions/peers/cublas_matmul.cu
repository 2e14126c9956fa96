// cublasSgemm behind lab 06's interface.
#include "cublas.cuh"
#include "matmul.cuh"

// cuBLAS stores matrices column after column, so it is asked for the product turned around.
void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  static const Handle handle = make_handle();
  const float one = 1;
  const float zero = 0;
  check_cublas(
      cublasSgemm(handle.get(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n));
}
