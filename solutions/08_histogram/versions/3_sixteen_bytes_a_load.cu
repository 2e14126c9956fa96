// Bins in shared memory, and 16 bytes in each load.
#include "histogram.cuh"

__global__ void count_bytes(const unsigned char* in, std::size_t n, unsigned* bins) {
  __shared__ unsigned counts[kBins];
  counts[threadIdx.x] = 0;
  __syncthreads();
  const std::size_t thread = blockIdx.x * blockDim.x + threadIdx.x,
                    threads = gridDim.x * blockDim.x;
  const std::size_t loads = reinterpret_cast<std::size_t>(in) % 16 == 0 ? n / 16 : 0;
  for (std::size_t i = thread; i < loads; i += threads) {
    const uint4 sixteen = reinterpret_cast<const uint4*>(in)[i];
    const unsigned words[] = {sixteen.x, sixteen.y, sixteen.z, sixteen.w};
    for (int byte = 0; byte < 16; ++byte)
      atomicAdd(&counts[words[byte / 4] >> byte % 4 * 8 & 0xff], 1);
  }
  for (std::size_t i = 16 * loads + thread; i < n; i += threads) atomicAdd(&counts[in[i]], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}

void histogram(const unsigned char* in, std::size_t n, unsigned* bins) {
  check_cuda(cudaMemsetAsync(bins, 0, kBins * sizeof(unsigned)));
  count_bytes<<<1024, kBins>>>(in, n, bins);
}
