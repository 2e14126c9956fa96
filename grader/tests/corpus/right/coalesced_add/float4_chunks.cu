// Still consecutive elements for each thread, but as float4s.
#include <cstdint>

#include "coalescing.cuh"

__global__ void wide_chunks(const float* a, const float* b, float* sum, size_t n, int chunk,
                            bool wide) {
  size_t i = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * chunk;
  const size_t stop = min(n, i + chunk);
  for (; wide && i + 4 <= stop; i += 4) {
    float4 p = *(const float4*)&a[i], q = *(const float4*)&b[i];
    *(float4*)&sum[i] = {p.x + q.x, p.y + q.y, p.z + q.z, p.w + q.w};
  }
  for (; i < stop; i++) sum[i] = a[i] + b[i];
}

void coalesced_add(const float* a, const float* b, float* sum, size_t n, int chunk) {
  bool wide = chunk % 4 == 0 && ((uintptr_t)a | (uintptr_t)b | (uintptr_t)sum) % 16 == 0;
  wide_chunks<<<n / (256 * chunk) + 1, 256>>>(a, b, sum, n, chunk, wide);
}
