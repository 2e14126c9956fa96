// What capturing graphs and building them node by node share.
#pragma once

#include "emulator/runtime/queueing.hpp"

namespace warplab::emulator {

// Throws ApiFailure. It finds executable graphs too.
std::shared_ptr<Graph> graph_of(ApiCall& call, const void* handle);

cudaGraph_t add_graph(ApiCall& call, std::shared_ptr<Graph> graph = std::make_shared<Graph>());
Captured& begin_capture(ApiCall& call, cudaStream_t stream, cudaStreamCaptureMode mode,
                        cudaGraph_t into);

// The places in the graph of nodes that the program lists. Throws ApiFailure.
std::vector<std::size_t> places_of(ApiCall& call, const Graph& graph, const cudaGraphNode_t* nodes,
                                   std::size_t count);
// The parameters that all functions which add a node start with.
struct NewNode {
  cudaGraphNode_t* handle;
  cudaGraph_t graph;
  const cudaGraphNode_t* earlier;
  std::size_t earlier_count;
};
cudaError_t add_node(const char* name, const NewNode& wanted,
                     const std::function<Graph::Node(ApiCall&)>& make_node);

// Does each node's work, after that of the nodes that it waits for.
void run_graph(ApiCall& call, const Graph& graph, Queue queue);
// The places of the nodes, in an order in which they can run. Those in a ring are left out.
std::vector<std::size_t> running_order(const Graph& graph);

// For what no task may do, as its work would have no account.
void require_standalone(const ApiCall& call);

Work event_recording_work(ApiCall& call, cudaEvent_t event);
Work event_waiting_work(ApiCall& call, cudaEvent_t event);
Work host_function_work(cudaHostFn_t function, void* data);
// The address is fixed now, and the memory comes when the work is done.
Work allocation_work(ApiCall& call, void*& pointer, std::size_t size);

}  // namespace warplab::emulator
