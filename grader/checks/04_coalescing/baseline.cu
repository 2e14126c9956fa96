#include <cstddef>

// Each thread adds `chunk` consecutive elements, so a warp's accesses lie `chunk` floats apart.
extern "C" __global__ void baseline_coalesced_add(const float* a, const float* b, float* sum,
                                                  std::size_t n, int chunk) {
  const std::size_t first = (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) * chunk;
  for (std::size_t i = first; i < first + chunk && i < n; ++i) sum[i] = a[i] + b[i];
}

// Reads along rows and writes down columns.
extern "C" __global__ void baseline_transpose(const float* in, float* out, std::size_t rows,
                                              std::size_t cols) {
  const std::size_t column = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t row = std::size_t{blockIdx.y} * blockDim.y + threadIdx.y;
  if (row < rows && column < cols) out[column * rows + row] = in[row * cols + column];
}
