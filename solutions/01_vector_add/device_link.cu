// blend_kernel, in another file, calls blend. Both files are compiled with -rdc=true, and the
// device linker joins the call to this definition.
#include "vector_add.cuh"

__device__ float blend(float a, float b, float weight) { return (1 - weight) * a + weight * b; }

void blend_vectors(const float* a, const float* b, float weight, float* out, std::size_t n) {
  if (n == 0) return;
  constexpr int kThreads = 256;
  blend_kernel<<<(n + kThreads - 1) / kThreads, kThreads>>>(a, b, weight, out, n);
  check_cuda(cudaGetLastError());
}
