// What the host sees of work that is still queued, and what a stream capture forbids.
// cases: queries host_function capture
#include <atomic>
#include <string>

#include "statuses.cuh"

__global__ void slowly_set(int* to, int value) {
  for (const long long start = clock64(); clock64() - start < 40'000'000;) continue;
  *to = value;
}

void queries(cudaStream_t stream, int* pinned) {
  cudaEvent_t start, stop;
  float time = 0;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  CHECK(cudaEventRecord(start, stream));
  slowly_set<<<1, 1, 0, stream>>>(pinned, 1);
  CHECK(cudaEventRecord(stop, stream));
  SHOW(cudaEventElapsedTime(&time, start, stop));  // finds queries: api-error
  SHOW(cudaEventQuery(stop));
  SHOW(cudaStreamQuery(stream));
  SHOW(cudaStreamQuery(nullptr));
  while (cudaEventQuery(stop) == cudaErrorNotReady) continue;
  SHOW(cudaEventElapsedTime(&time, start, stop));
  SHOW(cudaStreamQuery(stream));
  std::printf("after polling an event: %d\n", *pinned);
  slowly_set<<<1, 1, 0, stream>>>(pinned, 2);
  while (cudaStreamQuery(stream) == cudaErrorNotReady) continue;
  std::printf("after polling a stream: %d\n", *pinned);
}

void host_function(cudaStream_t stream, int* pinned) {
  static std::atomic<bool> go;
  slowly_set<<<1, 1, 0, stream>>>(pinned, 1);
  CHECK(cudaLaunchHostFunc(
      stream,
      [](void* value) {
        while (!go) continue;
        std::printf("the function sees %d\n", *static_cast<int*>(value));
        *static_cast<int*>(value) = 2;
      },
      pinned));
  go = true;
  CHECK(cudaStreamSynchronize(stream));
  std::printf("the caller sees %d\n", *pinned);
}

void capture(cudaStream_t stream, int* pinned) {
  cudaEvent_t event;
  cudaStream_t other;
  CHECK(cudaEventCreate(&event));
  CHECK(cudaStreamCreate(&other));
  void* spare = nullptr;
  int value = 0;
  const auto during_capture = [&](const char* name, auto call) {
    cudaGraph_t graph = nullptr;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    slowly_set<<<1, 1, 0, stream>>>(pinned, 1);
    show_status(name, call());
    cudaStreamCaptureStatus state;
    CHECK(cudaStreamIsCapturing(stream, &state));
    std::printf("  state %d\n", state);
    show_status("  more work", cudaMemsetAsync(pinned, 0, 4, stream));
    show_status("  the end", cudaStreamEndCapture(stream, &graph));
  };
#define DURING_CAPTURE(...) during_capture(#__VA_ARGS__, [&] { return __VA_ARGS__; })
  DURING_CAPTURE(cudaMemsetAsync(pinned, 0, 4));
  DURING_CAPTURE(cudaMemcpy(&value, pinned, 4, cudaMemcpyDefault));
  DURING_CAPTURE(cudaDeviceSynchronize());
  DURING_CAPTURE(cudaStreamSynchronize(stream));
  DURING_CAPTURE(cudaStreamQuery(stream));
  DURING_CAPTURE(cudaStreamSynchronize(other));
  DURING_CAPTURE(cudaMalloc(&spare, 4));
  DURING_CAPTURE(cudaEventRecord(event, stream), cudaEventSynchronize(event));
  DURING_CAPTURE(cudaEventRecord(event, stream), cudaStreamWaitEvent(other, event),
                 cudaMemsetAsync(pinned, 0, 4, other));
}

int main(int, char** argv) {
  const std::string which = argv[1];
  cudaStream_t stream;
  int* pinned;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaMallocHost(&pinned, sizeof(int)));
  if (which == "queries") queries(stream, pinned);
  if (which == "host_function") host_function(stream, pinned);
  if (which == "capture") capture(stream, pinned);
  CHECK(cudaFreeHost(pinned));
}
