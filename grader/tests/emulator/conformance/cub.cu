// CUB's warp, block and device primitives.
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>

#include "common.cuh"

__global__ void sort_tiles(int* data) {
  using Load = cub::BlockLoad<int, 128, 4, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Sort = cub::BlockRadixSort<int, 128, 4>;
  using Store = cub::BlockStore<int, 128, 4, cub::BLOCK_STORE_TRANSPOSE>;
  __shared__ union {
    Load::TempStorage load;
    Sort::TempStorage sort;
    Store::TempStorage store;
  } storage;
  int keys[4];
  Load(storage.load).Load(data + 512 * blockIdx.x, keys);
  __syncthreads();
  Sort(storage.sort).Sort(keys);
  __syncthreads();
  Store(storage.store).Store(data + 512 * blockIdx.x, keys);
}

template <int kThreads, cub::BlockReduceAlgorithm kReduce, cub::BlockScanAlgorithm kScan>
__global__ void reduce_and_scan(int* data) {
  using Reduce = cub::BlockReduce<int, kThreads, kReduce>;
  using Scan = cub::BlockScan<int, kThreads, kScan>;
  __shared__ typename Reduce::TempStorage reduce;
  __shared__ typename Scan::TempStorage scan;
  int value = data[global_index()] % 100;
  const int total = Reduce(reduce).Sum(value, kThreads - 5);
  Scan(scan).ExclusiveSum(value, value);
  data[global_index()] = threadIdx.x == 0 ? total : value;
}

template <int kLanes>
__global__ void within_warps(int* data) {
  __shared__ typename cub::WarpReduce<int, kLanes>::TempStorage reduce;
  __shared__ typename cub::WarpScan<int, kLanes>::TempStorage scan;
  int value = data[global_index()] % 100;
  const int total = cub::WarpReduce<int, kLanes>(reduce).Sum(value);
  cub::WarpScan<int, kLanes>(scan).InclusiveSum(value, value);
  data[global_index()] = threadIdx.x == 0 ? total : value;
}

// Asks for the size of the scratch memory, then does the work.
void with_scratch(auto call) {
  size_t bytes = 0;
  CHECK(call(nullptr, bytes));
  Array<char> scratch(bytes);
  CHECK(call(scratch.data(), bytes));
}

#define DEVICE(function, ...) \
  with_scratch([&](void* scratch, size_t& bytes) { return function(scratch, bytes, __VA_ARGS__); })

int main() {
  const int n = 30001;
  Array<int> array(random_values<int>(n, -5000, 5000)), results(n, 0), counts(1);
  int *data = array, *out = results;
  sort_tiles<<<4, 128>>>(data);
  show("BlockRadixSort", array);
  reduce_and_scan<256, cub::BLOCK_REDUCE_WARP_REDUCTIONS, cub::BLOCK_SCAN_WARP_SCANS>
      <<<3, 256>>>(data);
  reduce_and_scan<96, cub::BLOCK_REDUCE_RAKING, cub::BLOCK_SCAN_RAKING><<<3, 96>>>(data + 1000);
  show("BlockReduce and BlockScan", array);
  within_warps<32><<<2, 32>>>(data + 2000);
  within_warps<7><<<2, 7>>>(data + 3000);
  show("WarpReduce and WarpScan", array);

  DEVICE(cub::DeviceReduce::Sum, data, out, n);
  DEVICE(cub::DeviceReduce::Min, data, out + 1, 100);
  show("DeviceReduce", results);
  Array<int> offsets(std::vector<int>{0, 10, 10, 9000, n});
  DEVICE(cub::DeviceSegmentedReduce::Sum, data, out, 4, offsets.data(), offsets.data() + 1);
  show("DeviceSegmentedReduce", results);
  DEVICE(cub::DeviceHistogram::HistogramEven, data, out, 101, -5000, 5000, n);
  show("DeviceHistogram", results);
  DEVICE(cub::DeviceScan::ExclusiveSum, data, out, n);
  show("DeviceScan", results);
  DEVICE(cub::DeviceRadixSort::SortKeysDescending, data, out, n);
  show("DeviceRadixSort", results);
  DEVICE(cub::DeviceSelect::Unique, out, data, counts.data(), n);
  show("DeviceSelect", array);
  show("selected", counts);
}
