// cublasSgeam behind lab 04's interface.
#include <cublas_v2.h>

#include <memory>

#include "coalescing.cuh"

namespace {

void check_cublas(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  std::fprintf(stderr, "cuBLAS: %s\n", cublasGetStatusString(status));
  std::exit(EXIT_FAILURE);
}

using Handle = std::unique_ptr<cublasContext, decltype(&cublasDestroy)>;

Handle make_handle() {
  cublasHandle_t handle = nullptr;
  check_cublas(cublasCreate(&handle));
  return {handle, cublasDestroy};
}

}  // namespace

void transpose(const float* in, float* out, std::size_t rows, std::size_t cols) {
  static const Handle handle = make_handle();
  const float one = 1;
  const float zero = 0;
  check_cublas(cublasSgeam(handle.get(), CUBLAS_OP_T, CUBLAS_OP_N, rows, cols, &one, in, cols,
                           &zero, out, rows, out, rows));
}
