// Work in several streams, ordered and not, and captured graphs. A right case returns 0.
// cases: event no_event default_stream non_blocking early_copy halves host_waits
// cases: graph graph_overrun wait_in_capture
#include <string>

constexpr int kCount = 64;

__global__ void fill(int* data, int value) {
  data[threadIdx.x] = value;  // finds graph_overrun: out-of-bounds
}

__global__ void add(const int* from, int* to) {
  to[threadIdx.x] += from[threadIdx.x];  // finds non_blocking no_event: race
}

int main(int, char** argv) {
  const std::string which = argv[1];
  int *ones, *sums, *host;
  cudaMalloc(&ones, kCount * sizeof(int));
  cudaMalloc(&sums, kCount * sizeof(int));
  cudaMallocHost(&host, kCount * sizeof(int));
  cudaMemset(sums, 0, kCount * sizeof(int));
  cudaStream_t first, second;
  cudaStreamCreateWithFlags(&first, which == "non_blocking" ? cudaStreamNonBlocking : 0);
  cudaStreamCreate(&second);
  cudaEvent_t done;
  cudaEventCreate(&done);
  const auto order = [&](cudaStream_t earlier, cudaStream_t later) {
    cudaEventRecord(done, earlier);
    cudaStreamWaitEvent(later, done);
  };
  int expected = 1;

  if (which == "default_stream" || which == "non_blocking") {
    fill<<<1, kCount, 0, first>>>(ones, 1);
    add<<<1, kCount>>>(ones, sums);
  } else if (which == "halves") {
    for (const int start : {0, kCount / 2}) {
      const cudaStream_t stream = start == 0 ? first : second;
      fill<<<1, kCount / 2, 0, stream>>>(ones + start, 1);
      add<<<1, kCount / 2, 0, stream>>>(ones + start, sums + start);
      cudaMemcpyAsync(host + start, sums + start, kCount * 2, cudaMemcpyDefault, stream);
    }
  } else if (which == "early_copy") {
    fill<<<1, kCount, 0, first>>>(sums, 1);
    cudaMemcpyAsync(host, sums + 8, 4, cudaMemcpyDefault, second);  // finds early_copy: race
  } else if (which == "wait_in_capture") {
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaStreamSynchronize(first);  // finds wait_in_capture: api-error
    return 1;
  } else if (which == "graph" || which == "graph_overrun") {
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaMemsetAsync(ones, 0, kCount * sizeof(int), first);
    order(first, second);
    fill<<<1, which == "graph" ? kCount : kCount + 1, 0, second>>>(ones, 1);
    order(second, first);
    add<<<1, kCount, 0, first>>>(ones, sums);
    cudaMemcpyAsync(host, sums, sizeof(int), cudaMemcpyDefault, first);
    cudaStreamEndCapture(first, &graph);
    cudaGraphInstantiate(&ready, graph, 0);
    cudaGraphDestroy(graph);
    expected = 3;
    for (int i = 0; i < expected; ++i) cudaGraphLaunch(ready, second);
    cudaStreamSynchronize(second);
    if (host[0] != expected) return 1;
    cudaGraphExecDestroy(ready);
  } else {
    fill<<<1, kCount, 0, first>>>(ones, 1);
    if (which == "event") order(first, second);
    if (which == "host_waits") cudaStreamSynchronize(first);
    add<<<1, kCount, 0, second>>>(ones, sums);
  }
  cudaMemcpy(host, sums, kCount * sizeof(int), cudaMemcpyDeviceToHost);
  const bool right = host[0] == expected && host[kCount - 1] == expected;
  cudaDeviceReset();
  return right ? 0 : 1;
}
