// cases: missing_edge after_free_node
#include <string>

#include "../conformance/common.cuh"

constexpr int kCount = 64;

__global__ void increment(int* data) {
  data[threadIdx.x] += 1;  // finds missing_edge: race
}

__global__ void clear(int* data) {
  data[threadIdx.x] = 0;  // finds after_free_node: use-after-free
}

cudaGraph_t two_nodes_side_by_side(int* data) {
  cudaGraph_t graph;
  CHECK(cudaGraphCreate(&graph, 0));
  void* arguments[] = {&data};
  const cudaKernelNodeParams launch{reinterpret_cast<void*>(increment), 1, kCount, 0, arguments};
  cudaGraphNode_t nodes[2];
  for (cudaGraphNode_t& node : nodes)
    CHECK(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch));
  return graph;
}

cudaGraph_t freeing_too_early() {
  const cudaStream_t stream = cudaStreamPerThread;
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  int* scratch;
  CHECK(cudaMallocAsync(&scratch, kCount * sizeof(int), stream));
  CHECK(cudaFreeAsync(scratch, stream));
  clear<<<1, kCount, 0, stream>>>(scratch);
  cudaGraph_t graph;
  CHECK(cudaStreamEndCapture(stream, &graph));
  return graph;
}

int main(int, char** argv) {
  const Array<int> data(kCount, 0);
  const bool lacks_edge = argv[1] == std::string("missing_edge");
  cudaGraphExec_t ready;
  CHECK(cudaGraphInstantiate(&ready,
                             lacks_edge ? two_nodes_side_by_side(data) : freeing_too_early()));
  CHECK(cudaGraphLaunch(ready, cudaStreamPerThread));
  finish();
}
