// One float4 a thread, in blocks of 1,024.
#include "vector_add.cuh"

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  const size_t threads = (size_t)gridDim.x * blockDim.x;
  for (size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x; i < n; i += threads)
    sum[i] = a[i] + b[i];
}

__global__ void quads(const float4* a, const float4* b, float4* c, size_t count) {
  size_t i = (size_t)blockIdx.x * 1024 + threadIdx.x;
  if (i < count)
    c[i] = make_float4(a[i].x + b[i].x, a[i].y + b[i].y, a[i].z + b[i].z, a[i].w + b[i].w);
}

void vector_add(const float* a, const float* b, float* sum, size_t n) {
  size_t wide = (((size_t)a | (size_t)b | (size_t)sum) & 15) == 0 ? n >> 2 : 0, rest = n - 4 * wide;
  if (wide)
    quads<<<(wide + 1023) / 1024, 1024>>>((const float4*)a, (const float4*)b, (float4*)sum, wide);
  if (rest) add_kernel<<<rest / 256 + 1, 256>>>(a + 4 * wide, b + 4 * wide, sum + 4 * wide, rest);
}
