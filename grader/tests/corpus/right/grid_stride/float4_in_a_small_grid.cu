// Four floats at once, in a grid that strides.
#include "vector_add.cuh"

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  const size_t threads = (size_t)gridDim.x * blockDim.x;
  for (size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x; i < n; i += threads)
    sum[i] = a[i] + b[i];
}

__global__ void add4(const float4* a, const float4* b, float4* sum, size_t count) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x) {
    float4 p = a[i], q = b[i];
    sum[i] = {p.x + q.x, p.y + q.y, p.z + q.z, p.w + q.w};
  }
}

void vector_add(const float* a, const float* b, float* sum, size_t n) {
  bool aligned = (size_t)a % 16 == 0 && (size_t)b % 16 == 0 && (size_t)sum % 16 == 0;
  size_t m = aligned ? n / 4 * 4 : 0;
  add4<<<200, 128>>>((const float4*)a, (const float4*)b, (float4*)sum, m / 4);
  if (m != n) add_kernel<<<1024, 256>>>(a + m, b + m, sum + m, n - m);
}
