#pragma once

#include <cstddef>

// Each thread adds one column of `in`, seen as rows as wide as the grid.
template <class In, class Out>
__global__ void sum_columns(const In* in, std::size_t n, Out* sums) {
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  double sum = 0;
  for (std::size_t i = column; i < n; i += gridDim.x * blockDim.x) sum += in[i];
  sums[column] = sum;
}
