#include <cub/device/device_histogram.cuh>

#include "histogram.cuh"

void histogram(const unsigned char* in, std::size_t n, unsigned* bins) {
  std::size_t bytes = 16 << 20;
  static void* scratch = nullptr;
  if (scratch == nullptr) check_cuda(cudaMalloc(&scratch, bytes));
  check_cuda(cub::DeviceHistogram::HistogramEven(scratch, bytes, in, bins, kBins + 1, 0, kBins,
                                                 static_cast<int>(n)));
}
