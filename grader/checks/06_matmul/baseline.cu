// One thread for each element of c, which reads its row and its column from global memory.
extern "C" __global__ void baseline_matmul(const float* a, const float* b, float* c, int m, int n,
                                           int k) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || column >= n) return;
  float sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + column];
  c[row * n + column] = sum;
}
