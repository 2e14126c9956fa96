// The runtime API, used correctly.
#include <cstring>
#include <thread>

#include "common.cuh"

__device__ int table[6] = {1, 2, 3, 4, 5, 6};

__global__ void add(int* data, int amount) { data[global_index()] += amount; }

__global__ void number_volume(cudaPitchedPtr volume) {
  char* row = (char*)volume.ptr + (blockIdx.y * volume.ysize + blockIdx.x) * volume.pitch;
  ((int*)row)[threadIdx.x] += 10000 * blockIdx.y + 100 * blockIdx.x + threadIdx.x;
}

__global__ void __launch_bounds__(256) use_shared(int* data, int words) {
  __shared__ int fixed[100];
  extern __shared__ int more[];
  fixed[threadIdx.x] = more[words - 1 - threadIdx.x] = threadIdx.x;
  __syncthreads();
  data[threadIdx.x] = fixed[31 - threadIdx.x] * more[words - 32 + threadIdx.x];
}

void pitched() {
  std::vector<int> host = random_values<int>(9 * 5 * 4, 0, 100);
  void* image = nullptr;
  size_t pitch = 0;
  CHECK(cudaMallocPitch(&image, &pitch, 36, 5));
  CHECK(cudaMemcpy2D(image, pitch, host.data(), 36, 36, 5, cudaMemcpyHostToDevice));
  CHECK(cudaMemset2D(image, pitch, 1, 8, 3));
  number_volume<<<5, 9>>>(make_cudaPitchedPtr(image, pitch, 36, 5));
  CHECK(cudaMemcpy2DAsync(host.data(), 40, image, pitch, 32, 5, cudaMemcpyDefault));
  CHECK(cudaFree(image));
  std::printf("pitch %zu\n", pitch);
  show("2D", host);

  cudaMemcpy3DParms copy{};
  CHECK(cudaMalloc3D(&copy.dstPtr, make_cudaExtent(36, 5, 4)));
  CHECK(cudaMemset3D(copy.dstPtr, 0, make_cudaExtent(36, 5, 4)));
  copy.srcPtr = make_cudaPitchedPtr(host.data(), 36, 9, 5);
  copy.dstPos = make_cudaPos(4, 1, 2);
  copy.extent = make_cudaExtent(24, 3, 2);
  copy.kind = cudaMemcpyHostToDevice;
  CHECK(cudaMemcpy3D(&copy));
  number_volume<<<dim3(5, 4), 9>>>(copy.dstPtr);
  const cudaMemcpy3DParms back{.srcPtr = copy.dstPtr,
                               .dstPtr = copy.srcPtr,
                               .extent = {36, 5, 4},
                               .kind = cudaMemcpyDeviceToHost};
  CHECK(cudaMemcpy3D(&back));
  CHECK(cudaFree(copy.dstPtr.ptr));
  show("3D", host);
}

void show_attributes(const char* name, const void* pointer) {
  cudaPointerAttributes attributes;
  CHECK(cudaPointerGetAttributes(&attributes, pointer));
  std::printf("%s: type %d, device %d, device pointer %d, host pointer %d\n", name, attributes.type,
              attributes.device, attributes.devicePointer != nullptr,
              attributes.hostPointer != nullptr);
}

void kinds_of_memory() {
  int *pinned, *managed, *pooled, *mapped;
  alignas(4096) static int registered[1024];
  CHECK(cudaHostAlloc(&pinned, 128, cudaHostAllocMapped));
  CHECK(cudaMallocManaged(&managed, 128));
  CHECK(cudaMallocAsync(&pooled, 128, nullptr));
  CHECK(cudaHostRegister(registered, sizeof registered, cudaHostRegisterDefault));
  CHECK(cudaHostGetDevicePointer(&mapped, registered, 0));
  for (int i = 0; i < 32; ++i) pinned[i] = managed[i] = registered[i] = i;
#if CUDART_VERSION >= 13000
  CHECK(cudaMemPrefetchAsync(managed, 128, {cudaMemLocationTypeDevice, 0}, 0));
#else
  CHECK(cudaMemPrefetchAsync(managed, 128, 0));
#endif
  CHECK(cudaMemsetAsync(pooled, 1, 128));
  for (int* data : {pinned, managed, mapped, pooled}) add<<<2, 16>>>(data, 5);
  CHECK(cudaMemcpyPeer(managed, 0, pooled, 0, 8));
  finish();
  std::printf("%d %d %x %d\n", pinned[31], managed[30], managed[1], registered[29]);
  show_attributes("pinned", pinned + 1), show_attributes("managed", managed);
  show_attributes("device", pooled), show_attributes("registered", registered);
  show_attributes("pageable", &pinned);
  CHECK(cudaHostUnregister(registered));
  CHECK(cudaFreeAsync(pooled, nullptr));
  CHECK(cudaFree(managed));
  CHECK(cudaFreeHost(pinned));
}

void symbols() {
  std::vector<int> host{10, 20, 30, 40, 50, 60};
  int* address = nullptr;
  size_t size = 0;
  CHECK(cudaMemcpyToSymbolAsync(table, host.data(), 8, 12));
  CHECK(cudaGetSymbolAddress((void**)&address, table));
  CHECK(cudaGetSymbolSize(&size, table));
  add<<<1, 6>>>(address, 100);
  CHECK(cudaMemcpyToSymbol(table, address + 5, 4, 0, cudaMemcpyDeviceToDevice));
  CHECK(cudaMemcpyFromSymbol(host.data(), table, size));
  show("symbol", host);
  CHECK(cudaDeviceReset());
  CHECK(cudaMemcpyFromSymbol(host.data(), table, size));
  show("symbol after a reset", host);
}

void streams() {
  Array<int> data(256, 1);
  int* host = nullptr;
  cudaStream_t first, second;
  cudaEvent_t start, done;
  CHECK(cudaMallocHost(&host, 1024));
  CHECK(cudaStreamCreate(&first));
  CHECK(cudaStreamCreateWithPriority(&second, cudaStreamNonBlocking, -1));
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&done, cudaEventBlockingSync));
  CHECK(cudaEventRecord(start, first));
  add<<<2, 128, 0, first>>>(data, 2);
  CHECK(cudaEventRecord(done, first));
  CHECK(cudaStreamWaitEvent(second, done));
  const cudaLaunchConfig_t config{.gridDim = 1, .blockDim = 64, .stream = second};
  CHECK(cudaLaunchKernelEx(&config, add, data.data(), 10));
  CHECK(cudaMemcpyAsync(host, data, 1024, cudaMemcpyDeviceToHost, second));
  CHECK(cudaLaunchHostFunc(second, [](void* values) { *(int*)values *= 2; }, host));
  CHECK(cudaStreamAddCallback(
      second, [](cudaStream_t, cudaError_t status, void* values) { *(int*)values += 100 + status; },
      host, 0));
  while (cudaStreamQuery(second) == cudaErrorNotReady) continue;
  float milliseconds = -1;
  int priority = 0;
  unsigned flags = 0;
  CHECK(cudaEventElapsedTime(&milliseconds, start, done));
  CHECK(cudaStreamGetPriority(second, &priority));
  CHECK(cudaStreamGetFlags(second, &flags));
  std::printf("streams: %d %d, timed %d, priority %d, flags %u\n", host[0], host[255],
              milliseconds > 0, priority, flags);
  for (cudaEvent_t event : {start, done}) CHECK(cudaEventDestroy(event));
  for (cudaStream_t stream : {first, second}) CHECK(cudaStreamDestroy(stream));
  CHECK(cudaFreeHost(host));

  std::vector<std::thread> threads;
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([&, i] {
      add<<<1, 64, 0, cudaStreamPerThread>>>(data + 64 * i, i);
      CHECK(cudaStreamSynchronize(cudaStreamPerThread));
    });
  }
  for (std::thread& thread : threads) thread.join();
  show("host threads", data);
}

void limits() {
  cudaDeviceProp card;
  CHECK(cudaGetDeviceProperties(&card, 0));
  std::printf("warp %d, block %d (%d %d %d), grid %d %d %d, shared %zu, constant %zu\n",
              card.warpSize, card.maxThreadsPerBlock, card.maxThreadsDim[0], card.maxThreadsDim[1],
              card.maxThreadsDim[2], card.maxGridSize[0], card.maxGridSize[1], card.maxGridSize[2],
              card.sharedMemPerBlock, card.totalConstMem);
  cudaFuncAttributes kernel;
  CHECK(cudaFuncGetAttributes(&kernel, use_shared));
  std::printf("kernel: shared %zu + %d, threads %d, PTX %d\n", kernel.sharedSizeBytes,
              kernel.maxDynamicSharedSizeBytes, kernel.maxThreadsPerBlock, kernel.ptxVersion);
  for (int threads : {1, 96, 200, 1024, 1025}) {
    int blocks = -1;
    CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, threads, 0));
    std::printf("%d blocks of %d\n", blocks, threads);
  }
  int grid = 0, block = 0, multiprocessors = 0;
  CHECK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, add));
  CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  std::printf("best: %d blocks of %d a multiprocessor\n", grid / multiprocessors, block);
  for (cudaLimit limit : {cudaLimitStackSize, cudaLimitMallocHeapSize}) {
    size_t value = 0;
    CHECK(cudaDeviceGetLimit(&value, limit));
    std::printf("limit %d: %zu\n", limit, value);
  }
  Array<int> data(32);
  CHECK(cudaFuncSetAttribute(use_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 80000));
  use_shared<<<1, 32, 80000>>>(data, 20000);
  show("80,000 shared bytes", data);
}

int main() {
  pitched();
  kinds_of_memory();
  symbols();
  streams();
  limits();
}
