// Pairs of floats where the pointers allow it.
#include "vector_add.cuh"

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  const size_t threads = (size_t)gridDim.x * blockDim.x;
  for (size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x; i < n; i += threads)
    sum[i] = a[i] + b[i];
}

__global__ void add_pairs(const float2* a, const float2* b, float2* sum, size_t pairs) {
  size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
  if (i >= pairs) return;
  float2 x = a[i], y = b[i];
  sum[i] = make_float2(x.x + y.x, x.y + y.y);
}

void vector_add(const float* a, const float* b, float* sum, size_t n) {
  size_t pairs = ((size_t)a | (size_t)b | (size_t)sum) % 8 == 0 ? n / 2 : 0;
  if (pairs)
    add_pairs<<<(pairs + 255) / 256, 256>>>((const float2*)a, (const float2*)b, (float2*)sum,
                                            pairs);
  size_t done = 2 * pairs;
  if (done < n)
    add_kernel<<<(n - done + 255) / 256, 256>>>(a + done, b + done, sum + done, n - done);
}
