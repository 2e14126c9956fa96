// What capturing graphs and building them node by node share.
#pragma once

#include "emulator/runtime/queueing.hpp"

namespace warplab::emulator {

// Throws ApiFailure. It finds executable graphs too.
std::shared_ptr<Graph> graph_of(ApiCall& call, const void* handle);

// Does each node's work, after that of the nodes that it waits for.
void run_graph(ApiCall& call, const Graph& graph, Queue queue);
// The places of the nodes, in an order in which they can run. Those in a ring are left out.
std::vector<std::size_t> running_order(const Graph& graph);

// For what no task may do, as its work would have no account.
void require_standalone(const ApiCall& call);

Work host_function_work(cudaHostFn_t function, void* data);
// The address is fixed now, and the memory comes when the work is done.
Work allocation_work(ApiCall& call, void*& pointer, std::size_t size);

}  // namespace warplab::emulator
