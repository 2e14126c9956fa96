// A helper that is not inlined, and a launch in a stream of its own.
#include "vector_add.cuh"

static __device__ __noinline__ double part(double value, double share) { return value * share; }

__device__ float blend(float from, float to, float t) { return part(from, 1.0 - t) + part(to, t); }

void blend_vectors(const float* a, const float* b, float weight, float* out, size_t n) {
  cudaStream_t stream;
  check_cuda(cudaStreamCreate(&stream));
  void* args[] = {&a, &b, &weight, &out, &n};
  check_cuda(cudaLaunchKernel((void*)blend_kernel, n / 96 + 1, 96, args, 0, stream));
  check_cuda(cudaStreamSynchronize(stream));
  check_cuda(cudaStreamDestroy(stream));
}
