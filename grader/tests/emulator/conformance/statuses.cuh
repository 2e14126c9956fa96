// Prints the status of a call, and the last error that it leaves.
#pragma once

#include "common.cuh"

#define SHOW(call) show_status(#call, (call))
#define SHOW_LAUNCH(...) (__VA_ARGS__), show_status(#__VA_ARGS__, cudaPeekAtLastError())

void show_status(const char* call, cudaError_t status) {
  // CUDA 12 has a code of its own for a bad launch shape.
  const auto as_in_13 = [](cudaError_t code) {
    return CUDART_VERSION < 13000 && code == cudaErrorInvalidConfiguration ? cudaErrorInvalidValue
                                                                           : code;
  };
  std::printf("%s: %s, then %d\n", call, cudaGetErrorName(as_in_13(status)),
              as_in_13(cudaGetLastError()));
}
