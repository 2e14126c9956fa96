// Conditional nodes, and the functions that programs build them with. CUDA 12 gives those other
// parameters, and there they are refused.
#include "emulator/runtime/graphs.hpp"

#if CUDART_VERSION >= 13000

using namespace warplab::emulator;

namespace {

constexpr unsigned kMostBodies = 1 << 16;

// A list that the runtime owns and the program reads.
template <class T>
T* lend_to_program(ApiCall& call, const std::vector<T>& values) {
  if (values.empty()) return nullptr;
  const std::span bytes = std::as_bytes(std::span(values));
  const Address list = call.runtime.memory().allocate(MemoryKind::kPinned, bytes.size());
  call.runtime.memory().write(list, bytes);
  return static_cast<T*>(pointer_to(list));
}

void require_plain_edges(const cudaGraphEdgeData* edges) {
  if (edges != nullptr && edges->type != cudaGraphDependencyTypeDefault)
    throw Refusal{"programmatic dependencies in a graph"};
}

std::uint64_t condition_at(ApiCall& call, Address handle) {
  std::uint64_t value = 0;
  require(call.runtime.memory().read(handle, std::as_writable_bytes(std::span(&value, 1))),
          cudaErrorInvalidValue, "The handle is not from cudaGraphConditionalHandleCreate.");
  return value;
}

Work conditional_work(ApiCall& call, cudaConditionalNodeParams& wanted) {
  condition_at(call, wanted.handle);
  const unsigned most = wanted.type == cudaGraphCondTypeIf       ? 2
                        : wanted.type == cudaGraphCondTypeSwitch ? kMostBodies
                                                                 : 1;
  require(wanted.size - 1 < most, cudaErrorInvalidValue,
          "A `while` node has one body, an `if` node one or two, and a `switch` node one or more.");
  std::vector<cudaGraph_t> handles;
  std::vector<std::shared_ptr<const Graph>> bodies;
  while (bodies.size() < wanted.size)
    bodies.push_back(graph_of(call, handles.emplace_back(add_graph(call))));
  wanted.phGraph_out = lend_to_program(call, handles);
  return [bodies, wanted](ApiCall& launcher, Queue queue) {
    do {
      const std::uint64_t value = condition_at(launcher, wanted.handle);
      const std::size_t choice = wanted.type == cudaGraphCondTypeSwitch ? value
                                 : value != 0                           ? 0
                                                                        : 1;
      if (choice >= bodies.size()) return;
      run_graph(launcher, *bodies[choice], queue);
    } while (wanted.type == cudaGraphCondTypeWhile &&
             launcher.runtime.context.pending_fault == cudaSuccess &&
             !launcher.runtime.watch.should_stop);
  };
}

}  // namespace

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* pHandle_out,
                                             cudaGraph_t graph, unsigned defaultLaunchValue,
                                             unsigned flags) {
  return api_call(__func__, [&](ApiCall& call) {
    require_standalone(call);
    require(flags <= cudaGraphCondAssignDefault, cudaErrorInvalidValue,
            "The flag is 0 or cudaGraphCondAssignDefault.");
    Graph& owner = *graph_of(call, graph);
    DeviceMemory& memory = call.runtime.memory();
    result(pHandle_out) = memory.allocate(MemoryKind::kDevice, sizeof(std::uint64_t));
    if (flags != 0) owner.first_conditions[*pHandle_out] = defaultLaunchValue;
  });
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                             const cudaGraphNode_t* pDependencies,
                             const cudaGraphEdgeData* dependencyData, size_t numDependencies,
                             cudaGraphNodeParams* nodeParams) {
  const auto add = [&](auto function, const auto&... arguments) {
    return function(pGraphNode, graph, pDependencies, numDependencies, arguments...);
  };
  const cudaError_t status = api_call(__func__, [&](ApiCall&) {
    require_plain_edges(dependencyData);
    require(nodeParams != nullptr, cudaErrorInvalidValue, "The node's parameters are null.");
  });
  if (status != cudaSuccess) return status;
  cudaGraphNodeParams& node = *nodeParams;
  switch (node.type) {
    case cudaGraphNodeTypeKernel: {
      const auto& kernel = node.kernel;
      const cudaKernelNodeParams launch{kernel.func,           kernel.gridDim,      kernel.blockDim,
                                        kernel.sharedMemBytes, kernel.kernelParams, kernel.extra};
      return add(cudaGraphAddKernelNode, &launch);
    }
    case cudaGraphNodeTypeMemset: {
      const auto& fill = node.memset;
      const cudaMemsetParams same{fill.dst,         fill.pitch, fill.value,
                                  fill.elementSize, fill.width, fill.height};
      return add(cudaGraphAddMemsetNode, &same);
    }
    case cudaGraphNodeTypeHost: {
      const cudaHostNodeParams function{node.host.fn, node.host.userData};
      return add(cudaGraphAddHostNode, &function);
    }
    case cudaGraphNodeTypeMemcpy:
      return add(cudaGraphAddMemcpyNode, &node.memcpy.copyParams);
    case cudaGraphNodeTypeGraph:
      return add(cudaGraphAddChildGraphNode, node.graph.graph);
    case cudaGraphNodeTypeEmpty:
      return add(cudaGraphAddEmptyNode);
    case cudaGraphNodeTypeWaitEvent:
      return add(cudaGraphAddEventWaitNode, node.eventWait.event);
    case cudaGraphNodeTypeEventRecord:
      return add(cudaGraphAddEventRecordNode, node.eventRecord.event);
    case cudaGraphNodeTypeMemFree:
      return add(cudaGraphAddMemFreeNode, node.free.dptr);
    default:
      return add_node(
          __func__, {pGraphNode, graph, pDependencies, numDependencies}, [&](ApiCall& call) {
            if (node.type == cudaGraphNodeTypeMemAlloc)
              return Graph::Node{allocation_work(call, node.alloc.dptr, node.alloc.bytesize)};
            if (node.type != cudaGraphNodeTypeConditional) throw Refusal{"this type of graph node"};
            return Graph::Node{conditional_work(call, node.conditional)};
          });
  }
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* dependencies,
                                          const cudaGraphEdgeData* dependencyData,
                                          size_t numDependencies, cudaStreamCaptureMode mode) {
  return api_call(__func__, [&](ApiCall& call) {
    require_standalone(call);
    require_plain_edges(dependencyData);
    const std::vector earlier =
        places_of(call, *graph_of(call, graph), dependencies, numDependencies);
    begin_capture(call, stream, mode, graph).last_nodes.insert_range(earlier);
  });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream,
                                     cudaStreamCaptureStatus* captureStatus_out,
                                     unsigned long long* id_out, cudaGraph_t* graph_out,
                                     const cudaGraphNode_t** dependencies_out,
                                     const cudaGraphEdgeData** edgeData_out,
                                     size_t* numDependencies_out) {
  const cudaError_t status = cudaStreamIsCapturing(stream, captureStatus_out);
  if (status != cudaSuccess || *captureStatus_out != cudaStreamCaptureStatusActive) return status;
  return api_call(__func__, [&](ApiCall& call) {
    const Captured& captured = call.runtime.stream(stream).captured;
    std::vector<cudaGraphNode_t> last;
    last.reserve(captured.last_nodes.size());
    for (const std::size_t place : captured.last_nodes)
      last.push_back(captured.capture->graph->nodes[place].handle);
    if (id_out != nullptr) *id_out = address_of(captured.capture->handle);
    if (graph_out != nullptr) *graph_out = captured.capture->handle;
    if (dependencies_out != nullptr) *dependencies_out = lend_to_program(call, last);
    if (edgeData_out != nullptr)
      *edgeData_out = lend_to_program(call, std::vector<cudaGraphEdgeData>(last.size()));
    if (numDependencies_out != nullptr) *numDependencies_out = last.size();
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                                const cudaGraphEdgeData* dependencyData,
                                                size_t numDependencies, unsigned flags) {
  return api_call(__func__, [&](ApiCall& call) {
    require_standalone(call);
    require_plain_edges(dependencyData);
    Captured& captured = usable_stream(call, stream).captured;
    require(static_cast<bool>(captured), cudaErrorIllegalState,
            "The stream is not being captured.");
    const std::vector places =
        places_of(call, *captured.capture->graph, dependencies, numDependencies);
    if (flags == cudaStreamSetCaptureDependencies) captured.last_nodes.clear();
    captured.last_nodes.insert_range(places);
  });
}

#endif
