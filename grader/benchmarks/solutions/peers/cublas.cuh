#pragma once

#include <cublas_v2.h>

#include <cstdio>
#include <cstdlib>
#include <memory>

inline void check_cublas(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  std::fprintf(stderr, "cuBLAS: %s\n", cublasGetStatusString(status));
  std::exit(EXIT_FAILURE);
}

using Handle = std::unique_ptr<cublasContext, decltype(&cublasDestroy)>;

inline Handle make_handle() {
  cublasHandle_t handle = nullptr;
  check_cublas(cublasCreate(&handle));
  return {handle, cublasDestroy};
}
