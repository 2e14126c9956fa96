// Graphs with conditional nodes and event nodes, and captures into a graph that exists.
#include "statuses.cuh"

__global__ void decide(cudaGraphConditionalHandle handle, const int* value) {
  cudaGraphSetConditional(handle, *value);
}

__global__ void append_digit(int* number, int digit) { *number = 10 * *number + digit; }

// Long enough to be reused, and alike every time.
__global__ void stop_slowly(cudaGraphConditionalHandle handle, int* scratch) {
  for (int i = 0; i < 20000; ++i) scratch[i % 64] = __brev(scratch[64] + i);
  cudaGraphSetConditional(handle, 0);
}

__global__ void count_down(cudaGraphConditionalHandle handle, int* value) {
  cudaGraphSetConditional(handle, --*value > 0);
}

struct Example {
  Example() {
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaGraphCreate(&graph, 0));
  }
  ~Example() {
    CHECK(cudaGraphDestroy(graph));
    CHECK(cudaStreamDestroy(stream));
  }

  void capture(cudaGraph_t into, auto queue_work) const {
    CHECK(cudaStreamBeginCaptureToGraph(stream, into, nullptr, nullptr, 0,
                                        cudaStreamCaptureModeGlobal));
    queue_work();
    CHECK(cudaStreamEndCapture(stream, nullptr));
  }

  // To be called in a capture. Returns the bodies.
  cudaGraph_t* add_conditional(cudaGraphConditionalHandle handle, cudaGraphConditionalNodeType type,
                               unsigned bodies) const {
    cudaStreamCaptureStatus status;
    cudaGraph_t open;
    const cudaGraphNode_t* last;
    size_t count;
    CHECK(cudaStreamGetCaptureInfo(stream, &status, nullptr, &open, &last, nullptr, &count));
    cudaGraphNodeParams wanted = {cudaGraphNodeTypeConditional};
    wanted.conditional = {handle, type, bodies};
    cudaGraphNode_t node;
    CHECK(cudaGraphAddNode(&node, open, last, nullptr, count, &wanted));
    CHECK(cudaStreamUpdateCaptureDependencies(stream, &node, nullptr, 1,
                                              cudaStreamSetCaptureDependencies));
    return wanted.conditional.phGraph_out;
  }

  void append(int digit) const { append_digit<<<1, 1, 0, stream>>>(numbers + 1, digit); }

  void show(const char* title) const {
    cudaGraphExec_t ready;
    CHECK(cudaGraphInstantiate(&ready, graph));
    std::printf("%s:", title);
    for (int value = 0; value < 5; ++value) {
      int both[] = {value, 0};
      CHECK(cudaMemcpy(numbers, both, sizeof both, cudaMemcpyHostToDevice));
      CHECK(cudaGraphLaunch(ready, stream));
      CHECK(cudaMemcpy(both, numbers, sizeof both, cudaMemcpyDeviceToHost));
      std::printf(" %d", both[1]);
    }
    std::printf("\n");
    CHECK(cudaGraphExecDestroy(ready));
  }

  Array<int> numbers{128};  // the condition, then the digits of the nodes that ran
  cudaStream_t stream;
  cudaGraph_t graph;
};

void choose(const char* title, cudaGraphConditionalNodeType type, unsigned count) {
  const Example example;
  cudaGraphConditionalHandle handle;
  CHECK(cudaGraphConditionalHandleCreate(&handle, example.graph));
  cudaGraph_t* bodies;
  example.capture(example.graph, [&] {
    decide<<<1, 1, 0, example.stream>>>(handle, example.numbers);
    bodies = example.add_conditional(handle, type, count);
    example.append(9);
  });
  for (unsigned i = 0; i < count; ++i) {
    example.capture(bodies[i], [&] {
      example.append(1 + i);
      if (type == cudaGraphCondTypeWhile)
        count_down<<<1, 1, 0, example.stream>>>(handle, example.numbers);
    });
  }
  example.show(title);
}

void start_with_default() {
  const Example example;
  int* scratch = example.numbers + 32;
  CHECK(cudaMemset(scratch, 0, 65 * sizeof(int)));
  cudaGraphConditionalHandle handle;
  CHECK(cudaGraphConditionalHandleCreate(&handle, example.graph, 1, cudaGraphCondAssignDefault));
  cudaGraph_t* bodies;
  example.capture(example.graph,
                  [&] { bodies = example.add_conditional(handle, cudaGraphCondTypeWhile, 1); });
  example.capture(bodies[0], [&] {
    example.append(7);
    stop_slowly<<<1, 1, 0, example.stream>>>(handle, scratch);
  });
  example.show("default");

  cudaGraphNodeParams wanted = {cudaGraphNodeTypeConditional};
  cudaGraphNode_t node;
  CHECK(cudaGraphConditionalHandleCreate(&handle, example.graph));
  wanted.conditional = {handle, cudaGraphCondTypeWhile, 2};
  SHOW(cudaGraphAddNode(&node, example.graph, nullptr, nullptr, 0, &wanted));
  wanted.conditional = {handle, cudaGraphCondTypeIf, 0};
  SHOW(cudaGraphAddNode(&node, example.graph, nullptr, nullptr, 0, &wanted));
  SHOW(cudaStreamUpdateCaptureDependencies(example.stream, nullptr, nullptr, 0));
}

void record_events() {
  const Example example;
  cudaEvent_t start, stop;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  example.capture(example.graph, [&] {
    CHECK(cudaEventRecordWithFlags(start, example.stream, cudaEventRecordExternal));
    example.append(3);
    CHECK(cudaEventRecordWithFlags(stop, example.stream, cudaEventRecordExternal));
  });
  example.show("events");
  float milliseconds = 0;
  SHOW(cudaEventSynchronize(stop));
  SHOW(cudaEventElapsedTime(&milliseconds, start, stop));
  std::printf("time passed: %d\n", milliseconds > 0);
  CHECK(cudaEventDestroy(start));
  CHECK(cudaEventDestroy(stop));
}

int main() {
  choose("if", cudaGraphCondTypeIf, 1);
  choose("if and else", cudaGraphCondTypeIf, 2);
  choose("switch", cudaGraphCondTypeSwitch, 3);
  choose("while", cudaGraphCondTypeWhile, 1);
  start_with_default();
  record_events();
}
