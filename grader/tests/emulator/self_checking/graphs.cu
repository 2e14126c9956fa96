// cases: right missing_edge after_free_node
#include "expect.cuh"

constexpr int kCount = 64;

__global__ void add(int* data, int amount) {
  data[threadIdx.x] += amount;  // finds missing_edge: race
}

__global__ void copy(int* to, const int* from) {
  to[threadIdx.x] = from[threadIdx.x];  // finds after_free_node: use-after-free
}

struct AddNode {
  int* data;
  int amount;
  void* arguments[2] = {&data, &amount};
  cudaKernelNodeParams parameters{reinterpret_cast<void*>(add), 1, kCount, 0, arguments};
};

struct Total {
  int* pinned;
  std::vector<int> seen;
};

void note_first(void* total) {
  static_cast<Total*>(total)->seen.push_back(static_cast<Total*>(total)->pinned[0]);
}

void launch(cudaGraphExec_t ready) {
  CHECK(cudaGraphLaunch(ready, cudaStreamPerThread));
  CHECK(cudaStreamSynchronize(cudaStreamPerThread));
}

// fill → add → add → copy → host function
void check_nodes(bool has_all_edges) {
  const Array<int> data(kCount);
  Total total;
  CHECK(cudaMallocHost(&total.pinned, kCount * sizeof(int)));
  cudaGraph_t graph;
  CHECK(cudaGraphCreate(&graph, 0));
  cudaGraphNode_t fill, adds[2], download, host;
  const cudaMemsetParams thousands{data, 0, 1000, sizeof(int), kCount, 1};
  CHECK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &thousands));
  AddNode one{data, 1}, ten{data, 10}, hundred{data, 100};
  CHECK(cudaGraphAddKernelNode(&adds[0], graph, &fill, 1, &one.parameters));
  CHECK(cudaGraphAddKernelNode(&adds[1], graph, has_all_edges ? adds : &fill, 1, &ten.parameters));
  CHECK(cudaGraphAddMemcpyNode1D(&download, graph, adds, 2, total.pinned, data,
                                 kCount * sizeof(int), cudaMemcpyDeviceToHost));
  const cudaHostNodeParams noting{note_first, &total};
  CHECK(cudaGraphAddHostNode(&host, graph, &download, 1, &noting));
  size_t nodes = 0;
  CHECK(cudaGraphGetNodes(graph, nullptr, &nodes));

  cudaGraphExec_t ready;
  CHECK(cudaGraphInstantiate(&ready, graph));
  launch(ready);
  CHECK(cudaGraphExecKernelNodeSetParams(ready, adds[0], &hundred.parameters));
  launch(ready);
  CHECK(cudaGraphKernelNodeSetParams(adds[1], &one.parameters));
  launch(ready);
  cudaGraphExecUpdateResultInfo outcome;
  CHECK(cudaGraphExecUpdate(ready, graph, &outcome));
  launch(ready);
  total.seen.push_back(int(nodes));
  total.seen.resize(5);
  expect("nodes", total.seen, [](int i) { return std::vector{1011, 1110, 1110, 1002, 5}[i]; });
  CHECK(cudaFreeHost(total.pinned));
}

void check_memory_in_a_capture(bool frees_early) {
  const Array<int> out(kCount, 7);
  const cudaStream_t stream = cudaStreamPerThread;
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  int* scratch;
  CHECK(cudaMallocAsync(&scratch, kCount * sizeof(int), stream));
  copy<<<1, kCount, 0, stream>>>(scratch, out);
  add<<<1, kCount, 0, stream>>>(scratch, 2);
  if (frees_early) CHECK(cudaFreeAsync(scratch, stream));
  copy<<<1, kCount, 0, stream>>>(out, scratch);
  if (!frees_early) CHECK(cudaFreeAsync(scratch, stream));
  cudaGraph_t graph;
  CHECK(cudaStreamEndCapture(stream, &graph));
  cudaGraphExec_t ready;
  CHECK(cudaGraphInstantiate(&ready, graph));
  for (int i = 0; i < 3; ++i) launch(ready);
  expect("memory", out.download(), [](int) { return 13; });
}

int main(int, char** argv) {
  const std::string which = argv[1];
  check_nodes(which != "missing_edge");
  check_memory_in_a_capture(which == "after_free_node");
}
