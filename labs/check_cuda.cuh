// Every lab's interface includes this.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdio>
#include <cstdlib>

// Ends the program, naming the caller's line, when a CUDA call has failed:
//   check_cuda(cudaMemcpy(...));
// A launch returns nothing, so ask about it on the next line:
//   check_cuda(cudaGetLastError());
inline void check_cuda(cudaError_t status, const char* file = __builtin_FILE(),
                       int line = __builtin_LINE()) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s:%d: %s\n", file, line, cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}
