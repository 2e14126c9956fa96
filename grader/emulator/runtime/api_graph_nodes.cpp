// Graphs that are built and updated node by node. Pointers to nodes are addresses in the program.
#include <algorithm>

#include "emulator/runtime/graphs.hpp"
#include "emulator/runtime/transfer.hpp"

using namespace warplab::emulator;

namespace {

constexpr std::size_t kMostListedNodes = 1 << 20;

template <class T>
std::vector<T> read_list(ApiCall& call, const T* list, std::size_t count) {
  require(count == 0 || (list != nullptr && count <= kMostListedNodes), cudaErrorInvalidValue,
          "A list is null, or its length is wrong.");
  std::vector<T> values(count);
  if (count != 0)
    call.runtime.program.read(address_of(list), std::as_writable_bytes(std::span(values)));
  return values;
}

template <class T>
const T& given(const T* parameters) {
  require(parameters != nullptr, cudaErrorInvalidValue, "The node's parameters are null.");
  return *parameters;
}

std::size_t place_of(const Graph& graph, cudaGraphNode_t node) {
  // The latest nodes are the likeliest.
  const auto found =
      std::ranges::find(graph.nodes.rbegin(), graph.nodes.rend(), node, &Graph::Node::handle);
  require(found != graph.nodes.rend(), cudaErrorInvalidValue, "The node is not in this graph.");
  return graph.nodes.rend() - found - 1;
}

void add_dependency(Graph& graph, std::size_t earlier, std::size_t later) {
  require(earlier != later && graph.nodes[later].earlier.insert(earlier).second,
          cudaErrorInvalidValue, "The dependency is there already, or is on the node itself.");
}

// What `queue_in(stream)`, an ordinary call, would queue.
Graph::Node node_of(ApiCall& call, auto queue_in) {
  Context& context = call.runtime.context;
  const auto stream = call.runtime.new_handle<cudaStream_t>();
  const auto capture = std::make_shared<Capture>();
  context.streams[stream] = {.queue = {address_of(stream), false}, .captured = {capture}};
  const cudaError_t status = queue_in(stream);
  context.streams.erase(stream);
  if (status != cudaSuccess) throw ApiFailure{status, "", true};
  return capture->graph->nodes.at(0);
}

Graph::Node kernel_node(ApiCall& call, const cudaKernelNodeParams* parameters) {
  const cudaKernelNodeParams& launch = given(parameters);
  if (launch.extra != nullptr) throw Refusal{"a kernel node's arguments in one buffer"};
  const std::vector<Parameter>& wanted = call.runtime.registry.kernel(launch.func).code->parameters;
  std::vector<void*> arguments = read_list(call, launch.kernelParams, wanted.size());
  std::vector<std::vector<char>> values(wanted.size());
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    values[i] = read_list(call, static_cast<const char*>(arguments[i]), wanted[i].size);
    arguments[i] = values[i].data();
  }
  return node_of(call, [&](cudaStream_t stream) {
    const cudaLaunchConfig_t config{launch.gridDim, launch.blockDim, launch.sharedMemBytes, stream};
    return cudaLaunchKernelExC(&config, launch.func, arguments.data());
  });
}

void set_kernel(ApiCall& call, Graph::Node& node, const cudaKernelNodeParams* parameters) {
  require(node.is_kernel, cudaErrorInvalidValue, "The node is not a kernel's.");
  node.work = kernel_node(call, parameters).work;
}

Graph::Node fill_node(ApiCall& call, const cudaMemsetParams& fill) {
  require(fill.elementSize == 1 || fill.elementSize == 2 || fill.elementSize == 4,
          cudaErrorInvalidValue, "An element has 1, 2 or 4 bytes.");
  return node_of(call, [&](cudaStream_t stream) {
    return api_call(call.name, [&](ApiCall& inner) {
      fill_extent(inner, {address_of(fill.dst), fill.pitch}, {fill.value, fill.elementSize},
                  {fill.width * fill.elementSize, fill.height, 1}, stream);
    });
  });
}

cudaError_t add_dependencies(cudaGraph_t handle, const cudaGraphNode_t* from,
                             const cudaGraphNode_t* to, size_t count) {
  return api_call("cudaGraphAddDependencies", [&](ApiCall& call) {
    Graph& graph = *graph_of(call, handle);
    const std::vector earlier = places_of(call, graph, from, count);
    const std::vector later = places_of(call, graph, to, count);
    for (std::size_t i = 0; i < count; ++i) add_dependency(graph, earlier[i], later[i]);
  });
}

}  // namespace

std::vector<std::size_t> warplab::emulator::places_of(ApiCall& call, const Graph& graph,
                                                      const cudaGraphNode_t* nodes,
                                                      std::size_t count) {
  std::vector<std::size_t> places;
  for (const cudaGraphNode_t node : read_list(call, nodes, count))
    places.push_back(place_of(graph, node));
  return places;
}

cudaError_t warplab::emulator::add_node(const char* name, const NewNode& wanted,
                                        const std::function<Graph::Node(ApiCall&)>& make_node) {
  return api_call(name, [&](ApiCall& call) {
    require_standalone(call);
    Graph& graph = *graph_of(call, wanted.graph);
    require(wanted.handle != nullptr, cudaErrorInvalidValue,
            "The pointer that should receive the node is null.");
    Graph::Node node = make_node(call);
    node.handle = call.runtime.new_handle<cudaGraphNode_t>();
    node.earlier.insert_range(places_of(call, graph, wanted.earlier, wanted.earlier_count));
    require(node.earlier.size() == wanted.earlier_count, cudaErrorInvalidValue,
            "A dependency is listed twice.");
    call.runtime.program.write(address_of(wanted.handle),
                               std::as_bytes(std::span(&node.handle, 1)));
    graph.nodes.push_back(std::move(node));
  });
}

cudaError_t cudaGraphCreate(cudaGraph_t* pGraph, unsigned flags) {
  return api_call(__func__, [&](ApiCall& call) {
    require(flags == 0, cudaErrorInvalidValue, "The flags must be 0.");
    result(pGraph) = add_graph(call);
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* pGraphClone, cudaGraph_t originalGraph) {
  return api_call(__func__, [&](ApiCall& call) {
    require_standalone(call);
    const auto clone = std::make_shared<Graph>(*graph_of(call, originalGraph));
    for (Graph::Node& node : clone->nodes) node.handle = call.runtime.new_handle<cudaGraphNode_t>();
    result(pGraphClone) = add_graph(call, clone);
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* numNodes) {
  return api_call(__func__, [&](ApiCall& call) {
    std::vector<cudaGraphNode_t> handles;
    for (const Graph::Node& node : graph_of(call, graph)->nodes) handles.push_back(node.handle);
    const std::size_t room = std::exchange(result(numNodes), handles.size());
    if (nodes == nullptr) return;
    *numNodes = std::min(room, handles.size());
    handles.resize(std::min(room, kMostListedNodes));
    call.runtime.program.write(address_of(nodes), std::as_bytes(std::span(handles)));
  });
}

#define NEW_NODE_PARAMETERS                                                             \
  cudaGraphNode_t *pGraphNode, cudaGraph_t graph, const cudaGraphNode_t *pDependencies, \
      size_t numDependencies
#define NEW_NODE \
  __func__, { pGraphNode, graph, pDependencies, numDependencies }

cudaError_t cudaGraphAddEmptyNode(NEW_NODE_PARAMETERS) {
  return add_node(NEW_NODE, [](ApiCall&) { return Graph::Node{[](ApiCall&, Queue) {}}; });
}

cudaError_t cudaGraphAddKernelNode(NEW_NODE_PARAMETERS, const cudaKernelNodeParams* pNodeParams) {
  return add_node(NEW_NODE, [&](ApiCall& call) { return kernel_node(call, pNodeParams); });
}

cudaError_t cudaGraphAddMemcpyNode(NEW_NODE_PARAMETERS, const cudaMemcpy3DParms* pCopyParams) {
  return add_node(NEW_NODE, [&](ApiCall& call) {
    return node_of(call,
                   [&](cudaStream_t stream) { return cudaMemcpy3DAsync(pCopyParams, stream); });
  });
}

cudaError_t cudaGraphAddMemcpyNode1D(NEW_NODE_PARAMETERS, void* dst, const void* src, size_t count,
                                     cudaMemcpyKind kind) {
  return add_node(NEW_NODE, [&](ApiCall& call) {
    return node_of(
        call, [&](cudaStream_t stream) { return cudaMemcpyAsync(dst, src, count, kind, stream); });
  });
}

cudaError_t cudaGraphAddMemsetNode(NEW_NODE_PARAMETERS, const cudaMemsetParams* pMemsetParams) {
  return add_node(NEW_NODE, [&](ApiCall& call) { return fill_node(call, given(pMemsetParams)); });
}

cudaError_t cudaGraphAddHostNode(NEW_NODE_PARAMETERS, const cudaHostNodeParams* pNodeParams) {
  return add_node(NEW_NODE, [&](ApiCall&) {
    return Graph::Node{host_function_work(given(pNodeParams).fn, pNodeParams->userData)};
  });
}

cudaError_t cudaGraphAddChildGraphNode(NEW_NODE_PARAMETERS, cudaGraph_t childGraph) {
  return add_node(NEW_NODE, [&](ApiCall& call) {
    return Graph::Node{[child = *graph_of(call, childGraph)](ApiCall& launcher, Queue queue) {
      run_graph(launcher, child, queue);
    }};
  });
}

cudaError_t cudaGraphAddMemAllocNode(NEW_NODE_PARAMETERS, cudaMemAllocNodeParams* nodeParams) {
  return add_node(NEW_NODE, [&](ApiCall& call) {
    return Graph::Node{allocation_work(call, result(nodeParams).dptr, given(nodeParams).bytesize)};
  });
}

cudaError_t cudaGraphAddMemFreeNode(NEW_NODE_PARAMETERS, void* dptr) {
  return add_node(NEW_NODE, [&](ApiCall& call) {
    return node_of(call, [&](cudaStream_t stream) { return cudaFreeAsync(dptr, stream); });
  });
}

cudaError_t cudaGraphAddEventRecordNode(NEW_NODE_PARAMETERS, cudaEvent_t event) {
  return add_node(NEW_NODE,
                  [&](ApiCall& call) { return Graph::Node{event_recording_work(call, event)}; });
}

cudaError_t cudaGraphAddEventWaitNode(NEW_NODE_PARAMETERS, cudaEvent_t event) {
  return add_node(NEW_NODE,
                  [&](ApiCall& call) { return Graph::Node{event_waiting_work(call, event)}; });
}

#undef NEW_NODE
#undef NEW_NODE_PARAMETERS

#if CUDART_VERSION >= 13000
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData*,
                                     size_t numDependencies) {
#else
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, size_t numDependencies) {
#endif
  return add_dependencies(graph, from, to, numDependencies);
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const cudaKernelNodeParams* pNodeParams) {
  return api_call(__func__, [&](ApiCall& call) {
    require_standalone(call);
    for (const auto& [handle, graph] : call.runtime.context.graphs) {
      const auto found = std::ranges::find(graph->nodes, node, &Graph::Node::handle);
      if (graph->is_executable || found == graph->nodes.end()) continue;
      set_kernel(call, *found, pNodeParams);
      return;
    }
    throw ApiFailure{cudaErrorInvalidValue, "The node is in no graph."};
  });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* pNodeParams) {
  return api_call(__func__, [&](ApiCall& call) {
    require_standalone(call);
    Graph& graph = *graph_of(call, hGraphExec);
    set_kernel(call, graph.nodes[place_of(graph, node)], pNodeParams);
  });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t hGraphExec, cudaGraph_t hGraph,
                                cudaGraphExecUpdateResultInfo* resultInfo) {
  return api_call(__func__, [&](ApiCall& call) {
    std::vector<Graph::Node>& nodes = graph_of(call, hGraphExec)->nodes;
    const std::vector<Graph::Node>& newer = graph_of(call, hGraph)->nodes;
    const bool fits =
        std::ranges::equal(nodes, newer, {}, &Graph::Node::earlier, &Graph::Node::earlier);
    result(resultInfo) = {fits ? cudaGraphExecUpdateSuccess
                               : cudaGraphExecUpdateErrorTopologyChanged};
    // Programs try an update first, and instantiate when it fails.
    if (!fits) throw ApiFailure{cudaErrorGraphExecUpdateFailure, "", true};
    for (std::size_t i = 0; i < nodes.size(); ++i) nodes[i].work = newer[i].work;
  });
}
