// Graphs that are built and updated node by node.
#include "statuses.cuh"

constexpr int kCount = 64;

__global__ void append_digit(int* values, int digit) {
  values[threadIdx.x] = 10 * values[threadIdx.x] + digit;
}

__global__ void copy(int* to, const int* from) { to[threadIdx.x] = from[threadIdx.x]; }

struct Append {
  int* values;
  int digit;
  unsigned threads = kCount;
  void* arguments[2] = {&values, &digit};
  cudaKernelNodeParams parameters{reinterpret_cast<void*>(append_digit), 1, threads, 0, arguments};
};

void launch(cudaGraphExec_t ready) {
  CHECK(cudaGraphLaunch(ready, cudaStreamPerThread));
  CHECK(cudaStreamSynchronize(cudaStreamPerThread));
}

cudaError_t add_dependency(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to) {
#if CUDART_VERSION >= 13000
  return cudaGraphAddDependencies(graph, &from, &to, nullptr, 1);
#else
  return cudaGraphAddDependencies(graph, &from, &to, 1);
#endif
}

void print_ends(void* pinned) {
  std::printf("%d to %d\n", static_cast<int*>(pinned)[0], static_cast<int*>(pinned)[kCount - 1]);
}

// fill → append → append → copy → host function
void build_and_update() {
  const Array<int> values(kCount);
  int* pinned;
  CHECK(cudaMallocHost(&pinned, kCount * sizeof(int)));
  cudaGraph_t graph, clone;
  CHECK(cudaGraphCreate(&graph, 0));
  cudaGraphNode_t fill, appends[2], download, host;
  const cudaMemsetParams nines{values, 0, 9, sizeof(int), kCount, 1};
  CHECK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &nines));
  Append one{values, 1}, two{values, 2}, three{values, 3, 1};
  CHECK(cudaGraphAddKernelNode(&appends[1], graph, nullptr, 0, &two.parameters));
  CHECK(cudaGraphAddKernelNode(&appends[0], graph, &fill, 1, &one.parameters));
  one.digit = 4;  // the node has its own copy
  CHECK(add_dependency(graph, appends[0], appends[1]));
  CHECK(cudaGraphAddMemcpyNode1D(&download, graph, appends, 2, pinned, values, kCount * sizeof(int),
                                 cudaMemcpyDeviceToHost));
  const cudaHostNodeParams printing{print_ends, pinned};
  CHECK(cudaGraphAddHostNode(&host, graph, &download, 1, &printing));
  CHECK(cudaGraphClone(&clone, graph));

  cudaGraphExec_t ready;
  cudaGraphExecUpdateResultInfo outcome;
  CHECK(cudaGraphInstantiate(&ready, graph));
  launch(ready);
  CHECK(cudaGraphExecKernelNodeSetParams(ready, appends[0], &three.parameters));
  launch(ready);
  CHECK(cudaGraphKernelNodeSetParams(appends[1], &one.parameters));
  launch(ready);
  CHECK(cudaGraphExecUpdate(ready, graph, &outcome));
  launch(ready);
  CHECK(cudaGraphExecUpdate(ready, clone, &outcome));
  launch(ready);

  cudaGraphNode_t last, listed[8];
  CHECK(cudaGraphAddEmptyNode(&last, graph, &host, 1));
  SHOW(cudaGraphExecUpdate(ready, graph, &outcome));
  std::printf("outcome %d\n", outcome.result);
  for (size_t count : {2, 8}) {
    CHECK(cudaGraphGetNodes(graph, listed, &count));
    std::printf("%zu nodes, the fill first: %d\n", count, listed[0] == fill);
  }
  CHECK(cudaGraphDestroy(graph));
  launch(ready);
  CHECK(cudaGraphExecDestroy(ready));
  CHECK(cudaFreeHost(pinned));
}

// Rows of a pitched fill, a child graph that runs twice, and a copy of a box.
void nest() {
  const Array<int> values(kCount, 1), box(kCount, 0);
  cudaGraph_t inner, outer;
  CHECK(cudaGraphCreate(&inner, 0));
  CHECK(cudaGraphCreate(&outer, 0));
  cudaGraphNode_t node;
  const Append five{values, 5};
  CHECK(cudaGraphAddKernelNode(&node, inner, nullptr, 0, &five.parameters));
  const cudaMemsetParams shorts{values, 32, 0x10003, 2, 5, 4};
  cudaGraphNode_t steps[4];
  CHECK(cudaGraphAddMemsetNode(&steps[0], outer, nullptr, 0, &shorts));
  for (const int i : {1, 2})
    CHECK(cudaGraphAddChildGraphNode(&steps[i], outer, &steps[i - 1], 1, inner));
  cudaMemcpy3DParms part{};
  part.srcPtr = {values, 32, 8, 4};
  part.dstPtr = {box, 16, 4, 4};
  part.extent = {12, 3, 2};
  part.kind = cudaMemcpyDeviceToDevice;
  CHECK(cudaGraphAddMemcpyNode(&steps[3], outer, &steps[2], 1, &part));
  cudaGraphExec_t ready;
  CHECK(cudaGraphInstantiate(&ready, outer));
  launch(ready);
  show("nested", values);
  show("box", box);
}

void allocate_in_a_capture() {
  const Array<int> out(kCount, 7);
  const cudaStream_t stream = cudaStreamPerThread;
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  int* scratch;
  CHECK(cudaMallocAsync(&scratch, kCount * sizeof(int), stream));
  copy<<<1, kCount, 0, stream>>>(scratch, out);
  append_digit<<<1, kCount, 0, stream>>>(scratch, 2);
  copy<<<1, kCount, 0, stream>>>(out, scratch);
  CHECK(cudaFreeAsync(scratch, stream));
  cudaGraph_t graph;
  CHECK(cudaStreamEndCapture(stream, &graph));
  cudaGraphExec_t ready;
  CHECK(cudaGraphInstantiate(&ready, graph));
  for (int i = 0; i < 3; ++i) launch(ready);
  show("through the graph's memory", out);
}

void refuse() {
  const Array<int> values(kCount, 0);
  cudaGraph_t graph, other;
  cudaGraphNode_t first, second, stranger, unused;
  SHOW(cudaGraphCreate(&graph, 1));
  CHECK(cudaGraphCreate(&graph, 0));
  CHECK(cudaGraphCreate(&other, 0));
  CHECK(cudaGraphAddEmptyNode(&first, graph, nullptr, 0));
  CHECK(cudaGraphAddEmptyNode(&second, graph, &first, 1));
  CHECK(cudaGraphAddEmptyNode(&stranger, other, nullptr, 0));
  const cudaGraphNode_t twice[] = {first, first};
  const Append fine{values, 1};
  const cudaMemsetParams three_bytes{values, 0, 0, 3, 4, 1};
  SHOW(cudaGraphAddEmptyNode(&unused, graph, nullptr, 1));
  SHOW(cudaGraphAddEmptyNode(&unused, graph, &stranger, 1));
  SHOW(cudaGraphAddEmptyNode(&unused, graph, twice, 2));
  SHOW(cudaGraphAddKernelNode(&unused, graph, nullptr, 0, nullptr));
  SHOW(cudaGraphAddMemsetNode(&unused, graph, nullptr, 0, &three_bytes));
  SHOW(cudaGraphKernelNodeSetParams(first, &fine.parameters));
  SHOW(add_dependency(graph, first, second));
  SHOW(add_dependency(graph, first, first));
  SHOW(add_dependency(graph, second, first));
  cudaGraphExec_t ready;
  SHOW(cudaGraphInstantiate(&ready, graph));
}

int main() {
  build_and_update();
  nest();
  allocate_in_a_capture();
  refuse();
}
