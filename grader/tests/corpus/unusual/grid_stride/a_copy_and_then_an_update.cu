// Reads back what it wrote to the output, and counts its float4s in 32 bits, which is enough.
#include <cstdint>

#include "vector_add.cuh"

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  const size_t threads = size_t(gridDim.x) * blockDim.x;
  for (size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; i < n; i += threads) {
    sum[i] = a[i] + b[i];
  }
}

__global__ void add_to(float4* sum, const float4* b, unsigned quads) {
  const unsigned q = blockIdx.x * blockDim.x + threadIdx.x;
  if (q >= quads) return;
  const float4 x = sum[q], y = b[q];
  sum[q] = {x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w};
}

void vector_add(const float* a, const float* b, float* sum, size_t n) {
  const size_t done = (uintptr_t(b) | uintptr_t(sum)) % 16 == 0 ? n / 4 * 4 : 0;
  check_cuda(cudaMemcpyAsync(sum, a, done * sizeof(float), cudaMemcpyDeviceToDevice));
  add_to<<<done / 1024 + 1, 256>>>((float4*)sum, (const float4*)b, done / 4);
  add_kernel<<<(n - done) / 256 + 1, 256>>>(a + done, b + done, sum + done, n - done);
}
