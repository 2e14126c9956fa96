// The status of each wrong call. The program looks at every one, so only mistakes that are wrong
// in any case are findings.
#include <cstring>

#include "statuses.cuh"

__device__ int table[4];
__global__ void nothing() {}
__global__ void __launch_bounds__(64) bounded() {}

void directions(char* device, char* pinned, char* managed) {
  char pageable[64] = {};
  const std::pair<const char*, char*> places[] = {
      {"pageable", pageable}, {"pinned", pinned}, {"managed", managed}, {"device", device}};
  for (const auto& [to_name, to] : places) {
    for (const auto& [from_name, from] : places) {
      std::printf("%s to %s:", from_name, to_name);
      for (int kind = 0; kind <= 5; ++kind) {
        std::printf(" %d", cudaMemcpy(to, from + 32, 16, cudaMemcpyKind(kind)));
      }
      std::printf("\n");
    }
    std::printf("memset %s: %d\n", to_name, cudaMemset(to, 0, 16));
  }
  std::printf("last: %s\n", cudaGetErrorString(cudaGetLastError()));
}

void memory() {
  char *device, *pinned, *managed, *other, host[2048] = {};
  CHECK(cudaMalloc(&device, 1000));
  CHECK(cudaMallocHost(&pinned, 1000));
  CHECK(cudaMallocManaged(&managed, 1000));
  directions(device, pinned, managed);
  SHOW(cudaMalloc(&other, size_t(1) << 50));
  SHOW(cudaMalloc(&other, size_t(-4)));
  SHOW(cudaMalloc(&other, 0));
  std::printf("an empty allocation is null: %d\n", other == nullptr);
  SHOW(cudaMalloc((void**)nullptr, 4));
  SHOW(cudaMallocManaged(&other, 0));
  SHOW(cudaMallocManaged(&other, 4, 0));
  SHOW(cudaMallocHost(&other, 0));
  SHOW(cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, nullptr, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 1001, cudaMemcpyHostToDevice));  // finds: out-of-bounds
  SHOW(cudaMemcpy(host, device + 999, 2, cudaMemcpyDefault));    // finds: out-of-bounds
  SHOW(cudaMemset(device, 0, 1001));                             // finds: out-of-bounds
  SHOW(cudaMemcpy2D(device, 8, host, 16, 16, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemset2D(device, 8, 0, 16, 2));
  SHOW(cudaMemcpyToSymbol(&table, host, 4));
  SHOW(cudaMemcpyToSymbol("table", host, 4));
  SHOW(cudaMemcpyToSymbol(table, host, 8, 12));  // finds: out-of-bounds
  SHOW(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyFromSymbol(host, table, 4, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, table, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaGetSymbolAddress((void**)&other, host));
  SHOW(cudaHostGetDevicePointer(&other, host, 0));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostRegister(pinned, 1000, 0));
  SHOW(cudaFree(nullptr));
  SHOW(cudaFree(host));
  SHOW(cudaFree(device + 4));
  SHOW(cudaFree(pinned));
  SHOW(cudaFreeHost(device));
  SHOW(cudaFreeHost(host));
  SHOW(cudaFreeHost(pinned));
  SHOW(cudaFree(managed));
  SHOW(cudaFree(device));
  SHOW(cudaFree(device));                                     // finds: use-after-free
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost));  // finds: use-after-free
}

void launches() {
  SHOW_LAUNCH(nothing<<<1, 1025>>>());              // finds: invalid-launch
  SHOW_LAUNCH(nothing<<<1, dim3(32, 33)>>>());      // finds: invalid-launch
  SHOW_LAUNCH(nothing<<<1, dim3(1, 1, 65)>>>());    // finds: invalid-launch
  SHOW_LAUNCH(nothing<<<0, 32>>>());                // finds: invalid-launch
  SHOW_LAUNCH(nothing<<<1, 0>>>());                 // finds: invalid-launch
  SHOW_LAUNCH(nothing<<<dim3(1, 65536), 1>>>());    // finds: invalid-launch
  SHOW_LAUNCH(nothing<<<1, 1, 48 * 1024 + 1>>>());  // finds: invalid-launch
  SHOW_LAUNCH(bounded<<<1, 65>>>());                // finds: invalid-launch
  SHOW_LAUNCH(nothing<<<1, 1024, 48 * 1024>>>());
  SHOW(cudaLaunchCooperativeKernel((void*)nothing, 9999, 1024, nullptr));  // finds: invalid-launch
  SHOW(cudaLaunchKernel((void*)launches, 1, 1, nullptr));
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
}

void handles() {
  cudaEvent_t never, untimed;
  cudaDeviceProp card;
  float time = 0;
  int value = 0;
  SHOW(cudaSetDevice(99));
  SHOW(cudaGetDeviceProperties(&card, 99));
  SHOW(cudaDeviceGetAttribute(&value, cudaDeviceAttr(9999), 0));
  SHOW(cudaDeviceEnablePeerAccess(0, 0));
  SHOW(cudaStreamDestroy(nullptr));
  SHOW(cudaEventRecord(nullptr));
  CHECK(cudaEventCreate(&never));
  CHECK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  CHECK(cudaEventRecord(untimed));
  finish();
  SHOW(cudaEventQuery(never));
  SHOW(cudaEventElapsedTime(&time, never, never));
  SHOW(cudaEventElapsedTime(&time, untimed, untimed));
  const cudaError_t failed = cudaSetDevice(-1), later = cudaDeviceSynchronize();
  std::printf("an error outlasts a good call: %d %d %d\n", failed, later, cudaGetLastError());
}

int main() {
  memory();
  launches();
  handles();
}
