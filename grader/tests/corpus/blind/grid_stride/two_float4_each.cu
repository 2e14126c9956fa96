// Two float4 for each thread.
#include "vector_add.cuh"

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  const size_t threads = (size_t)gridDim.x * blockDim.x;
  for (size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x; i < n; i += threads)
    sum[i] = a[i] + b[i];
}

__global__ void wide(const float4* __restrict__ a, const float4* __restrict__ b,
                     float4* __restrict__ c, size_t count) {
  for (size_t k = 0, i = (size_t)blockIdx.x * 256 + threadIdx.x; k < 2; k++, i += 128) {
    if (i >= count) return;
    float4 p = a[i], q = b[i];
    c[i] = {p.x + q.x, p.y + q.y, p.z + q.z, p.w + q.w};
  }
}

void vector_add(const float* a, const float* b, float* sum, size_t n) {
  bool aligned = (size_t)a % 16 == 0 && (size_t)b % 16 == 0 && (size_t)sum % 16 == 0;
  size_t done = aligned ? n / 4 * 4 : 0;
  if (done > 0)
    wide<<<done / 1024 + 1, 128>>>((const float4*)a, (const float4*)b, (float4*)sum, done / 4);
  if (done < n) add_kernel<<<(n - done) / 128 + 1, 128>>>(a + done, b + done, sum + done, n - done);
}
