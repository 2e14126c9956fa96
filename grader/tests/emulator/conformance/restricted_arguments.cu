// The status of calls with flags, limits, hints and pitches that the reference restricts.
// cases: limits hints pitches flags
#include <string>

#include "statuses.cuh"

__managed__ int managed_variable;
__global__ void nothing() {}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void allocate() {
  void* volatile block = malloc(8);
  free(block);
}
__global__ void say() { printf("from the kernel\n"); }

// Prints the flags below 2^10 that `call` accepts, one bit at a time, and then some pairs.
void show_flags(const char* name, auto call) {
  std::printf("%s:", name);
  for (const unsigned flags : {0, 1, 2, 3, 4, 5, 6, 7, 8, 16, 32, 64, 128, 256, 512, 0xff00}) {
    std::printf(" %u=%d", flags, call(flags));
    (void)cudaGetLastError();
  }
  std::printf("\n");
}

void flags() {
  cudaStream_t stream;
  cudaEvent_t event;
  char *pinned, *managed;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaEventCreate(&event));
  CHECK(cudaMallocHost(&pinned, 4096));
  CHECK(cudaMallocManaged(&managed, 4096));
  show_flags("cudaHostAlloc", [](unsigned flags) {
    void* made = nullptr;
    const cudaError_t status = cudaHostAlloc(&made, 16, flags);
    return status == cudaSuccess ? cudaFreeHost(made) : status;
  });
  show_flags("cudaMallocManaged", [](unsigned flags) {
    void* made = nullptr;
    const cudaError_t status = cudaMallocManaged(&made, 16, flags);
    return status == cudaSuccess ? cudaFree(made) : status;
  });
  show_flags("cudaHostRegister", [](unsigned flags) {
    alignas(4096) static char page[4096];
    // Whether device memory and read-only pages can be registered is up to the machine.
    const cudaError_t status = cudaHostRegister(page, sizeof page, flags & ~12U);
    return status == cudaSuccess ? cudaHostUnregister(page) : status;
  });
  show_flags("cudaEventCreateWithFlags", [](unsigned flags) {
    cudaEvent_t made;
    return cudaEventCreateWithFlags(&made, flags);
  });
  show_flags("cudaStreamCreateWithFlags", [](unsigned flags) {
    cudaStream_t made;
    return cudaStreamCreateWithFlags(&made, flags);
  });
  show_flags("cudaStreamWaitEvent",
             [&](unsigned flags) { return cudaStreamWaitEvent(stream, event, flags); });
  show_flags("cudaEventRecordWithFlags",
             [&](unsigned flags) { return cudaEventRecordWithFlags(event, stream, flags); });
  show_flags("cudaHostGetDevicePointer", [&](unsigned flags) {
    void* mapped;
    return cudaHostGetDevicePointer(&mapped, pinned, flags);
  });
  show_flags("cudaStreamAddCallback", [&](unsigned flags) {
    return cudaStreamAddCallback(stream, [](cudaStream_t, cudaError_t, void*) {}, nullptr, flags);
  });
  show_flags("cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags", [](unsigned flags) {
    int blocks;
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, nothing, 32, 0, flags);
  });
  show_flags("cudaDeviceSetCacheConfig",
             [](unsigned flags) { return cudaDeviceSetCacheConfig(cudaFuncCache(flags)); });
  show_flags("cudaFuncSetCacheConfig",
             [](unsigned flags) { return cudaFuncSetCacheConfig(nothing, cudaFuncCache(flags)); });
  show_flags("cudaSetDeviceFlags", [](unsigned flags) { return cudaSetDeviceFlags(flags); });
  SHOW(cudaStreamAttachMemAsync(stream, managed, 16, cudaMemAttachGlobal));
  SHOW(cudaStreamAttachMemAsync(stream, managed + 16, 0, cudaMemAttachGlobal));
  SHOW(cudaStreamAttachMemAsync(nullptr, managed, 0, cudaMemAttachSingle));
  SHOW(cudaStreamAttachMemAsync(stream, &managed_variable, 0, cudaMemAttachGlobal));
  finish();
  CHECK(cudaFreeHost(pinned));
  CHECK(cudaFree(managed));
}

cudaError_t prefetch(const void* pointer, size_t bytes, int device) {
#if CUDART_VERSION >= 13000
  return cudaMemPrefetchAsync(pointer, bytes, {cudaMemLocationTypeDevice, device}, 0);
#else
  return cudaMemPrefetchAsync(pointer, bytes, device);
#endif
}

cudaError_t advise(const void* pointer, size_t bytes, int advice, int device) {
#if CUDART_VERSION >= 13000
  return cudaMemAdvise(pointer, bytes, cudaMemoryAdvise(advice),
                       {cudaMemLocationTypeDevice, device});
#else
  return cudaMemAdvise(pointer, bytes, cudaMemoryAdvise(advice), device);
#endif
}

void hints() {
  char *managed, *device;
  CHECK(cudaMallocManaged(&managed, 8192));
  CHECK(cudaMalloc(&device, 256));
  SHOW(prefetch(managed, 8192, 0));
  SHOW(prefetch(managed, 8192, 99));
  SHOW(prefetch(managed, 0, 0));
  SHOW(prefetch(managed, 8193, 0));
  SHOW(prefetch(device, 256, 0));
  SHOW(advise(managed, 8192, cudaMemAdviseSetReadMostly, 99));
  SHOW(advise(managed, 8192, cudaMemAdviseSetPreferredLocation, 99));
  SHOW(advise(managed, 8192, cudaMemAdviseUnsetPreferredLocation, 99));
  SHOW(advise(managed, 8192, cudaMemAdviseSetAccessedBy, 99));
  SHOW(advise(managed, 0, cudaMemAdviseSetReadMostly, 0));
  SHOW(advise(managed, 8192, 77, 0));
  finish();
  CHECK(cudaFree(managed));
  CHECK(cudaFree(device));
}

void limits() {
  size_t size;
  int blocks = 0;
  for (const int limit : {0, 1, 2, 4, 5, 6, 77}) SHOW(cudaDeviceGetLimit(&size, cudaLimit(limit)));
  SHOW(cudaDeviceSetLimit(cudaLimitStackSize, size_t{1} << 30));
  SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 600 << 10));
  SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
  SHOW(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 256));
  SHOW(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 4096));
  nothing<<<1, 1>>>();
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  SHOW(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 16 << 20));
  allocate<<<1, 1>>>();
  finish();
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
  say<<<1, 1>>>();
  finish();
  SHOW(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 64 << 20));
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributePreferredSharedMemoryCarveout, -1));
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributePreferredSharedMemoryCarveout, -2));
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttribute(77), 1));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 128, 0));
  std::printf("%d blocks\n", blocks);
}

void pitches() {
  cudaPitchedPtr volume;
  std::vector<char> host(1 << 16);
  CHECK(cudaMalloc3D(&volume, make_cudaExtent(16, 4, 4)));
  SHOW(cudaMemcpy2D(volume.ptr, 8, host.data(), 16, 16, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(volume.ptr, 16, host.data(), 8, 16, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(volume.ptr, 16, host.data(), 8, 16, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(volume.ptr, 0, host.data(), 0, 16, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemset2D(volume.ptr, 8, 0, 16, 1));
  const auto copy = [&](cudaExtent extent, cudaPos corner) {
    cudaMemcpy3DParms wanted{};
    wanted.srcPtr = make_cudaPitchedPtr(host.data(), 64, 64, 8);
    wanted.dstPtr = volume;
    wanted.kind = cudaMemcpyHostToDevice;
    wanted.extent = extent;
    wanted.dstPos = corner;
    return cudaMemcpy3D(&wanted);
  };
  SHOW(copy({16, 4, 4}, {}));
  SHOW(copy({16, 6, 2}, {}));
  SHOW(copy({16, 6, 1}, {}));
  SHOW(copy({65, 2, 1}, {}));
  SHOW(copy({65, 1, 1}, {}));
  SHOW(copy({16, 2, 1}, {volume.pitch - 8, 0, 0}));
  SHOW(copy({16, 2, 2}, {0, 3, 0}));
  SHOW(cudaMemset3D(volume, 0, {16, 6, 2}));
  CHECK(cudaFree(volume.ptr));
}

int main(int, char** argv) {
  const std::string which = argv[1];
  if (which == "limits") limits();
  if (which == "hints") hints();
  if (which == "pitches") pitches();
  if (which == "flags") flags();
}
