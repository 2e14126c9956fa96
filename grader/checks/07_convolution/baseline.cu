// One thread for each pixel, which reads its 49 neighbours and weights from global memory.
extern "C" __global__ void baseline_convolve(const float* weights, const float* in, float* out,
                                             int rows, int columns) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || column >= columns) return;
  float sum = 0;
  for (int i = 0; i < 7; ++i) {
    for (int j = 0; j < 7; ++j) {
      const int y = row + i - 3;
      const int x = column + j - 3;
      if (y >= 0 && y < rows && x >= 0 && x < columns)
        sum += weights[7 * i + j] * in[y * columns + x];
    }
  }
  out[row * columns + column] = sum;
}
