// Bins in shared memory, in blocks that loop.
#include "histogram.cuh"

__global__ void count_bytes(const unsigned char* in, std::size_t n, unsigned* bins) {
  __shared__ unsigned counts[kBins];
  counts[threadIdx.x] = 0;
  __syncthreads();
  const std::size_t thread = blockIdx.x * blockDim.x + threadIdx.x,
                    threads = gridDim.x * blockDim.x;
  for (std::size_t i = thread; i < n; i += threads) atomicAdd(&counts[in[i]], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}

void histogram(const unsigned char* in, std::size_t n, unsigned* bins) {
  check_cuda(cudaMemsetAsync(bins, 0, kBins * sizeof(unsigned)));
  count_bytes<<<1024, kBins>>>(in, n, bins);
}
