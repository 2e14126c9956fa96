// A fixed grid of 1,024 blocks, and a wait at the end.
#include "vector_add.cuh"

__global__ void add_kernel(const float* A, const float* B, float* C, size_t N) {
  unsigned long long tid = 1ULL * blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long step = 1ULL * gridDim.x * blockDim.x;
  for (; tid < N; tid += step) C[tid] = A[tid] + B[tid];
}

void vector_add(const float* A, const float* B, float* C, size_t N) {
  add_kernel<<<1024, 256>>>(A, B, C, N);
  check_cuda(cudaDeviceSynchronize());
}
