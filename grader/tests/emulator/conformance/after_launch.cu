// When a kernel's error and output reach the host, and what still works afterwards.
// cases: null misaligned assert trap printf
#include <cassert>
#include <string>

#include "common.cuh"

__global__ void store_to_null(int* nowhere) {
  printf("before the fault\n");
  *nowhere = 1;  // finds null: out-of-bounds
}

__global__ void store_misaligned(int* data) {
  *(int4*)(data + 1) = {1, 2, 3, 4};  // finds misaligned: misaligned
}

__global__ void fail_assert(int* data) {
  assert(data == nullptr);  // finds assert: api-error
}

__global__ void trap() {
  __trap();  // finds trap: api-error
}

__global__ void say(int number) { printf("device %d\n", number); }

void when_output_appears(int* data) {
  int host = 0, *other = nullptr;
  cudaEvent_t event;
  CHECK(cudaEventCreate(&event));
  CHECK(cudaMalloc(&other, 4));
  auto step = [number = 0](const char* name, auto call) mutable {
    say<<<1, 1>>>(++number);
    CHECK(call());
    std::printf("after %s\n", name);
    finish();
  };
  step("cudaGetLastError", [&] { return cudaGetLastError(); });
  step("a copy to the host", [&] { return cudaMemcpy(&host, data, 4, cudaMemcpyDeviceToHost); });
  step("a copy to the device", [&] { return cudaMemcpy(data, &host, 4, cudaMemcpyHostToDevice); });
  step("a copy within it", [&] { return cudaMemcpy(data, other, 4, cudaMemcpyDeviceToDevice); });
  step("a queued copy", [&] { return cudaMemcpyAsync(&host, data, 4, cudaMemcpyDeviceToHost); });
  step("cudaMemset", [&] { return cudaMemset(data, 0, 4); });
  step("cudaStreamSynchronize", [&] { return cudaStreamSynchronize(nullptr); });
  step("an event", [&] { return CHECK(cudaEventRecord(event)), cudaEventSynchronize(event); });
  step("cudaFree", [&] { return cudaFree(other); });
  step("cudaDeviceReset", [&] { return cudaDeviceReset(); });
  say<<<1, 1>>>(99);  // finds printf: api-error
}

int main(int, char** argv) {
  const std::string which = argv[1];
  int* data = nullptr;
  CHECK(cudaMalloc(&data, 64));
  if (which == "printf") return when_output_appears(data), 0;
  if (which == "null") store_to_null<<<1, 1>>>(nullptr);
  if (which == "misaligned") store_misaligned<<<1, 1>>>(data);
  if (which == "assert") fail_assert<<<1, 1>>>(data);
  if (which == "trap") trap<<<1, 1>>>();
  int host = 0;
  std::printf("launch: %d\n", cudaGetLastError());
  std::printf("synchronize: %s\n", cudaGetErrorString(cudaDeviceSynchronize()));
  std::printf("last error: %d\n", cudaGetLastError());
  std::printf("last error again: %d\n", cudaGetLastError());
  std::printf("copy: %d\n", cudaMemcpy(&host, data, 4, cudaMemcpyDeviceToHost));
  std::printf("free: %d\n", cudaFree(data));
  std::printf("allocate: %d\n", cudaMalloc(&data, 64));
  std::printf("count devices: %d\n", cudaGetDeviceCount(&host));
  std::printf("reset: %d\n", cudaDeviceReset());
  std::printf("last error after it: %d\n", cudaGetLastError());
}
